using System;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>
    /// As the C++ ClientOptions. Null stands for the default. The games are those of the native library.
    /// </summary>
    public sealed unsafe class ClientOptions
    {
        /// <summary>HOST:PORT. The default is 127.0.0.1:7777.</summary>
        public string? Server { get; set; }
        /// <summary>From the game's backend. An open server takes the three options below instead.</summary>
        public string? Token { get; set; }
        public string? Name { get; set; }
        public string? Room { get; set; }
        public bool Spectate { get; set; }

        /// <summary>If given, a server that runs another game or version refuses the join.</summary>
        public string? Game { get; set; }
        public string? GameVersion { get; set; }

        /// <summary>
        /// For snapshot mode. It is called inside Frame, many times for each tick, so it keeps no state.
        /// </summary>
        public Action<Prediction>? Predict { get; set; }
        public TimeSpan? CorrectionTime { get; set; }
        public TimeSpan? MaxExtrapolation { get; set; }
        public TimeSpan? StarvationCost { get; set; }
        /// <summary>How much of the past ReplayFrame can show.</summary>
        public TimeSpan? ReplayTime { get; set; }

        /// <summary>For lockstep. Without it there is no rollback.</summary>
        public TimeSpan? MaxRollback { get; set; }
        public TimeSpan? InputDelay { get; set; }
        public string? DesyncFolder { get; set; }

        /// <summary>Keeps the session alive while the game does not call. That thread never runs your code.</summary>
        public bool NetworkThread { get; set; }
        public TimeSpan? ConnectTimeout { get; set; }
        public TimeSpan? Timeout { get; set; }
        public TimeSpan? ReconnectTime { get; set; }

        internal tactus_client_options ToNative(NativeTexts texts)
        {
            var options = new tactus_client_options { size = (uint)sizeof(tactus_client_options) };
            Check(tactus_client_default_options(&options));
            options.server = texts.Add(Server);
            options.token = texts.Add(Token);
            options.name = texts.Add(Name);
            options.room = texts.Add(Room);
            options.game = texts.Add(Game);
            options.game_version = texts.Add(GameVersion);
            options.desync_folder = texts.Add(DesyncFolder);
            options.spectate = Spectate ? 1 : 0;
            options.network_thread = NetworkThread ? 1 : 0;
            Times.Take(ref options.correction_seconds, CorrectionTime);
            Times.Take(ref options.max_extrapolation_seconds, MaxExtrapolation);
            Times.Take(ref options.starvation_cost_seconds, StarvationCost);
            Times.Take(ref options.replay_seconds, ReplayTime);
            Times.Take(ref options.max_rollback_seconds, MaxRollback);
            Times.Take(ref options.input_delay_seconds, InputDelay);
            Times.Take(ref options.connect_timeout_seconds, ConnectTimeout);
            Times.Take(ref options.timeout_seconds, Timeout);
            Times.Take(ref options.reconnect_seconds, ReconnectTime);
            return options;
        }
    }

    internal static class Times
    {
        // On Mono, TimeSpan.FromSeconds rounds to a millisecond.
        public static TimeSpan Of(double seconds) => new TimeSpan((long)Math.Round(seconds * TimeSpan.TicksPerSecond));

        public static void Take(ref double seconds, TimeSpan? given) => seconds = given?.TotalSeconds ?? seconds;
    }
}
