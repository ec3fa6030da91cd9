using System;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>
    /// One player's connection to a server, or seat in an offline room. Disposing of it leaves the match.
    /// </summary>
    public sealed unsafe class Client : NativeObject
    {
        internal const int MaxAxes = 16;
        internal const int MaxButtons = 32;

        private readonly Predictor? _predictor;
        private readonly SceneBuffers _frames = new SceneBuffers();
        private SceneBuffers? _replays;
        private MatchInfo? _match;
        private Ending? _ending;

        /// <summary>Begins to connect. It blocks only to resolve a name.</summary>
        public Client(ClientOptions options)
        {
            using var texts = new NativeTexts();
            var given = NotNull(options, nameof(options)).ToNative(texts);
            if (options.Predict != null)
            {
                _predictor = new Predictor(options.Predict, this);
                given.predict = Predictor.Callback;
                given.predict_context = _predictor.Context;
            }
            IntPtr handle;
            var result = tactus_client_create(&given, &handle);
            if (result != TACTUS_OK) _predictor?.Dispose();
            Check(result);
            Handle = handle;
        }

        internal Client(IntPtr handle) => Handle = handle;

        public ClientState State => (ClientState)Status().state;
        /// <summary>From 0 to 1, which it reaches as the client begins to play.</summary>
        public double JoinProgress => Status().join_progress;
        /// <summary>Once the server has begun to drain: about when it will close the room.</summary>
        public TimeSpan? ClosingIn =>
            Status().closing_in_seconds is var seconds && seconds >= 0 ? Times.Of(seconds) : (TimeSpan?)null;

        /// <summary>Null until the server has seated the player.</summary>
        public MatchInfo? Match
        {
            get
            {
                var match = new tactus_match { size = (uint)sizeof(tactus_match) };
                return _match ??= Check(tactus_client_match(Handle, &match)) ? new MatchInfo(match) : null;
            }
        }

        /// <summary>Null until the client closes.</summary>
        public Ending? Ending => _ending ??= Status() is { state: TACTUS_CLOSED } status
            ? new Ending(status.reason, status.reason_name, status.reason_phrase, status.reason_text) : null;

        public ClientStats Stats
        {
            get
            {
                var stats = new tactus_stats { size = (uint)sizeof(tactus_stats) };
                Check(tactus_client_stats(Handle, &stats));
                return new ClientStats(stats);
            }
        }

        public Diagnosis Diagnose()
        {
            var found = new tactus_diagnosis { size = (uint)sizeof(tactus_diagnosis) };
            Check(tactus_client_diagnosis(Handle, &found));
            return new Diagnosis(found);
        }

        /// <summary>Holds until the next call. There is a bit for each button, and every press is counted.</summary>
        public void SetInput(ReadOnlySpan<double> axes, uint buttons = 0)
        {
            fixed (double* values = axes) Check(tactus_client_set_input(Handle, values, (uint)axes.Length, buttons));
        }

        /// <summary>
        /// The same from a struct. Once the client has a seat, it throws unless that matches the schema.
        /// </summary>
        public void SetControls<T>(T controls) where T : unmanaged, IFields
        {
            var shape = StructShape.Of<T>();
            if (Match != null) shape.Matching(Match.Schema);
            Span<double> axes = stackalloc double[shape.Members.Length];
            var buttons = 0u;
            for (var axis = 0; axis < axes.Length; ++axis) axes[axis] = shape.Members[axis].GetNumber((byte*)&controls);
            foreach (var button in shape.Buttons)
                buttons |= (uint)button.GetNumber((byte*)&controls) << (int)button.Field;
            SetInput(axes, buttons);
        }

        /// <summary>For a game whose commands are bytes.</summary>
        public SendResult SendCommand(ReadOnlySpan<byte> data)
        {
            fixed (byte* bytes = data) return Sent(tactus_client_send_command(Handle, bytes, (nuint)data.Length));
        }

        /// <summary>For a game whose commands are text.</summary>
        public SendResult SendCommand(string text) =>
            Utf8.IsTooLarge(text)
                ? SendResult.TooLarge : SendCommand(Utf8.Encode(text, stackalloc byte[Utf8.RoomFor(text)]));

        public SendResult Send<T>(T command) where T : struct, ICommand
        {
            if (Match == null) return SendResult.NotPlaying;
            if (Match.Schema.Commands.Find(command.Name) == null) return SendResult.NotOffered;
            var writer = BeginCommand(command.Name);
            command.Write(writer);
            return Send(writer);
        }

        /// <summary>
        /// For a typed command without its struct. The writer lasts until it is sent, or another is begun.
        /// </summary>
        public RecordWriter BeginCommand(SchemaKey command)
        {
            var kind = Match?.Schema.Commands[command]
                ?? throw new TactusException(TactusError.NotPlaying, "the client has no seat yet");
            IntPtr writer;
            Check(tactus_client_begin_command(Handle, (uint)kind.Position, &writer));
            return new RecordWriter(writer, kind);
        }

        public SendResult Send(RecordWriter command) => Sent(tactus_client_send(Handle, command.Handle));

        /// <summary>To one player, or to everybody. The server may drop or change it, and passes it back too.</summary>
        public SendResult SendChat(string text, int? recipient = null, byte channel = 0)
        {
            if (Utf8.IsTooLarge(text)) return SendResult.TooLarge;
            Span<byte> room = stackalloc byte[Utf8.RoomFor(text)];
            Utf8.Encode(text, room);
            fixed (byte* bytes = room) return Sent(tactus_client_send_chat(Handle, bytes, recipient ?? -1, channel));
        }

        /// <summary>
        /// Receives and sends, then interpolates for the time, on <see cref="Library.Now"/>, at which the picture will
        /// be on the screen. It throws whatever the prediction has thrown.
        /// </summary>
        public Frame Frame(long presentTime) =>
            Frame(new Pace(new tactus_pace { size = (uint)sizeof(tactus_pace), present = presentTime }));

        /// <summary>The same for a pacer's present time.</summary>
        public Frame Frame(Pace pace)
        {
            var (given, frame) = (pace.Raw, Tactus.Frame.Unfilled);
            Check(tactus_client_paced_frame(Handle, &given, &frame));
            _predictor?.Rethrow();
            _frames.Schema ??= Match?.Schema;
            return new Frame(frame, _frames);
        }

        /// <summary>What the frames showed at an earlier render tick, for a kill-cam. It needs a ReplayTime.</summary>
        public Frame ReplayFrame(double tick)
        {
            var frame = Tactus.Frame.Unfilled;
            Check(tactus_client_replay_frame(Handle, tick, &frame));
            (_replays ??= new SceneBuffers()).Schema = Match?.Schema;
            return new Frame(frame, _replays);
        }

        /// <summary>The same as a frame, without drawing. Events wait for the next frame.</summary>
        public void Poll() => Check(tactus_client_poll(Handle));

        /// <summary>Tells the server, and closes. The client can still be read.</summary>
        public void Leave() => Check(tactus_client_leave(Handle));

        private protected override int Destroy()
        {
            var result = tactus_client_destroy(Handle);
            if (result == TACTUS_OK) _predictor?.Dispose();
            return result;
        }

        private static SendResult Sent(int result)
        {
            var sent = (SendResult)result;
            if (sent is not (
                SendResult.NotPlaying or SendResult.TooLarge or SendResult.QueueFull or SendResult.NotOffered)) Check(
                result);
            return sent;
        }

        private tactus_status Status()
        {
            var status = new tactus_status { size = (uint)sizeof(tactus_status) };
            Check(tactus_client_status(Handle, &status));
            return status;
        }
    }
}
