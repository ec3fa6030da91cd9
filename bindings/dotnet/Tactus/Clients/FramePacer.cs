using System;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>What a game's stamps are.</summary>
    public enum PacerStamps
    {
        /// <summary>The display's own times.</summary>
        Vsync = TACTUS_STAMPS_VSYNC,
        /// <summary>The clock, read once a frame on a fixed-rate display. They are filtered.</summary>
        Noisy = TACTUS_STAMPS_NOISY,
        /// <summary>The same on a display that waits for each frame.</summary>
        Variable = TACTUS_STAMPS_VARIABLE,
    }

    public enum PaceAction
    {
        Draw = TACTUS_DRAW,
        /// <summary>Too late for its vsync: read input and poll the client, and draw nothing.</summary>
        Update = TACTUS_UPDATE,
        /// <summary>No frame is due.</summary>
        Skip = TACTUS_SKIP,
    }

    /// <summary>What to do with one callback. Its times are on <see cref="Library.Now"/>.</summary>
    public readonly struct Pace
    {
        internal Pace(tactus_pace pace) => Raw = pace;

        public PaceAction Action => (PaceAction)Raw.action;
        /// <summary>When a frame drawn now will be on the screen.</summary>
        public long Present => Raw.present;
        public long SwapAfter => Raw.swap_after;
        public long NextCall => Raw.next_call;
        /// <summary>How many vsyncs apart frames are.</summary>
        public int Interval => Raw.interval;
        public int Dropped => (int)Raw.dropped;

        internal tactus_pace Raw { get; }
    }

    /// <summary>Decides which vsyncs get a frame, and for what time. It reads no clock, and never sleeps.</summary>
    public sealed unsafe class FramePacer : NativeObject
    {
        public FramePacer(PacerStamps stamps = PacerStamps.Vsync, TimeSpan? lateLimit = null, double maxFps =
            0, bool halfRate = true)
        {
            var options = new tactus_pacer_options { size = (uint)sizeof(tactus_pacer_options) };
            Check(tactus_pacer_default_options(&options));
            (options.stamps, options.max_fps, options.half_rate) = ((int)stamps, maxFps, halfRate ? 1 : 0);
            Times.Take(ref options.late_limit_seconds, lateLimit);
            IntPtr handle;
            Check(tactus_pacer_create(&options, &handle));
            Handle = handle;
        }

        /// <summary>Zero until there have been two stamps.</summary>
        public TimeSpan RefreshPeriod => Times.Of(Status().refresh_period_seconds);
        public bool IsAtHalfRate => Status().at_half_rate != 0;
        public long DroppedFrames => (long)Status().dropped_frames;

        /// <summary>
        /// For an engine that draws whenever it calls, at a rate of its own: it only smooths the present time.
        /// </summary>
        public static FramePacer ForEngine() =>
            new FramePacer(PacerStamps.Noisy, TimeSpan.FromHours(1), halfRate: false);

        /// <summary>Call it at every vsync that the game hears of, with that vsync's stamp.</summary>
        public Pace Begin(long stamp, long now)
        {
            var pace = new tactus_pace { size = (uint)sizeof(tactus_pace) };
            Check(tactus_pacer_begin(Handle, stamp, now, &pace));
            return new Pace(pace);
        }

        /// <summary>The same for a game whose only stamp is the time of this call.</summary>
        public Pace Begin()
        {
            var now = Library.Now;
            return Begin(now, now);
        }

        /// <summary>Call it when a frame has been drawn, before the swap that waits.</summary>
        public void End(long now) => Check(tactus_pacer_end(Handle, now));

        private protected override int Destroy() => tactus_pacer_destroy(Handle);

        private tactus_pacing Status()
        {
            var status = new tactus_pacing { size = (uint)sizeof(tactus_pacing) };
            Check(tactus_pacer_status(Handle, &status));
            return status;
        }
    }
}
