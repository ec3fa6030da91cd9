using System;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>Plays a recording of one of <see cref="Library.Games"/>, by running that game again.</summary>
    public sealed unsafe class Playback : NativeObject
    {
        private readonly SceneBuffers _frames = new SceneBuffers();

        public Playback(string path)
        {
            using var texts = new NativeTexts();
            IntPtr handle;
            Check(tactus_playback_create(texts.Add(NotNull(path, nameof(path))), &handle));
            Handle = handle;

            var match = new tactus_match { size = (uint)sizeof(tactus_match) };
            var recording = new tactus_recording { size = (uint)sizeof(tactus_recording) };
            Check(tactus_playback_match(handle, &match));
            Check(tactus_playback_recording(handle, &recording));
            (Match, FirstTick, LastTick) = (new MatchInfo(match), recording.first_tick, recording.last_tick);
            if (recording.reason != 0) Ending =
                new Ending(recording.reason, recording.reason_name, recording.reason_phrase, recording.reason_text);
            _frames.Schema = Match.Schema;
        }

        public MatchInfo Match { get; }
        public long FirstTick { get; }
        public long LastTick { get; }
        /// <summary>Null if the recording stops short of its room's end.</summary>
        public Ending? Ending { get; }

        /// <summary>
        /// The match at this tick, or the nearest. Going back, or over a second forward, has no events.
        /// </summary>
        public Frame Frame(double tick)
        {
            var frame = Tactus.Frame.Unfilled;
            Check(tactus_playback_frame(Handle, tick, &frame));
            return new Frame(frame, _frames);
        }

        private protected override int Destroy() => tactus_playback_destroy(Handle);
    }
}
