using System;
using static Tactus.Native;

namespace Tactus
{
    public enum ClientState
    {
        Connecting = TACTUS_CONNECTING,
        Playing = TACTUS_PLAYING,
        /// <summary>Frames hold, and commands queue up.</summary>
        Reconnecting = TACTUS_RECONNECTING,
        Closed = TACTUS_CLOSED,
    }

    public enum SendResult
    {
        Queued = TACTUS_OK,
        /// <summary>Or only watching.</summary>
        NotPlaying = TACTUS_ERROR_NOT_PLAYING,
        TooLarge = TACTUS_ERROR_TOO_LARGE,
        QueueFull = TACTUS_ERROR_QUEUE_FULL,
        /// <summary>The server's game has no such command, takes only typed ones, or has no chat.</summary>
        NotOffered = TACTUS_ERROR_NOT_OFFERED,
    }

    /// <summary>What the server said at the join.</summary>
    public sealed class MatchInfo
    {
        internal MatchInfo(tactus_match match)
        {
            (Room, Game, GameVersion) =
                (Utf8.Decode(match.room), Utf8.Decode(match.game), Utf8.Decode(match.game_version));
            Player = match.player < 0 ? (int?)null : match.player;
            (IsLockstep, TickRate, MaxRewind) =
                (match.mode == TACTUS_LOCKSTEP, match.tick_rate, Times.Of(match.max_rewind_seconds));
            Schema = new Schema(match.schema);
        }

        public string Room { get; }
        /// <summary>Null for a spectator.</summary>
        public int? Player { get; }
        public string Game { get; }
        public string GameVersion { get; }
        public bool IsLockstep { get; }
        public double TickRate { get; }
        public TimeSpan MaxRewind { get; }
        public Schema Schema { get; }
    }

    /// <summary>Why a join failed, a player left or a room closed.</summary>
    public sealed class Ending
    {
        internal Ending(int code, tactus_bytes reason, tactus_bytes phrase, tactus_bytes text) =>
            (Code, Reason, Phrase, Text) = (code, Utf8.Decode(reason), Utf8.Decode(phrase), Utf8.Decode(text));

        /// <summary>1xx for the connection, 2xx for a refused join, and 3xx for what the server ended.</summary>
        public int Code { get; }
        /// <summary>Such as "match_over".</summary>
        public string Reason { get; }
        /// <summary>It can be shown to a player.</summary>
        public string Phrase { get; }
        /// <summary>The match's result, the game's own text, or detail.</summary>
        public string Text { get; }

        public override string ToString() => Text.Length > 0 ? $"{Phrase}: {Text}" : Phrase;
    }

    /// <summary>What has gone wrong in lockstep. Its texts are empty if nothing has.</summary>
    public sealed class Diagnosis
    {
        internal Diagnosis(tactus_diagnosis found)
        {
            (RollbackProblem, DivergencePart, DesyncFile) = (Utf8.Decode(found.rollback_problem),
                Utf8.Decode(found.divergence_part), Utf8.Decode(found.desync_file));
            DivergenceTick = found.divergence_tick < 0 ? (long?)null : found.divergence_tick;
        }

        public string RollbackProblem { get; }
        public long? DivergenceTick { get; }
        public string DivergencePart { get; }
        public string DesyncFile { get; }
    }

    /// <summary>As the C++ ClientStats.</summary>
    public readonly struct ClientStats
    {
        private readonly tactus_stats _stats;

        internal ClientStats(tactus_stats stats) => _stats = stats;

        public TimeSpan RoundTrip => Times.Of(_stats.round_trip_seconds);
        public TimeSpan Jitter => Times.Of(_stats.jitter_seconds);
        public double LossUp => _stats.loss_up;
        public double LossDown => _stats.loss_down;
        public bool IsCongested => _stats.congested != 0;
        public TimeSpan ServerLost => Times.Of(_stats.server_lost_seconds);
        public TimeSpan ServerPaused => Times.Of(_stats.server_paused_seconds);
        public TimeSpan RollbackDepth => Times.Of(_stats.rollback_depth_seconds);
        public double MispredictionSize => _stats.misprediction_size;
        public double MaxMispredictionSize => _stats.max_misprediction_size;
        public long BytesSent => (long)_stats.bytes_sent;
        public long BytesReceived => (long)_stats.bytes_received;
        public long DatagramsDropped => (long)_stats.datagrams_dropped;
        public long CommandsSent => (long)_stats.commands_sent;
        public long CommandsConfirmed => (long)_stats.commands_confirmed;
        public long StalePresses => (long)_stats.stale_presses;
        public long Resumes => (long)_stats.resumes;
        public long Recoveries => (long)_stats.recoveries;
        public long HandOvers => (long)_stats.hand_overs;
        public long Desyncs => (long)_stats.desyncs;
        public long Repairs => (long)_stats.repairs;
        public long Mispredictions => (long)_stats.mispredictions;
        public long ResimulatedSteps => (long)_stats.resimulated_steps;
        public long PredictionErrors => (long)_stats.prediction_errors;
    }
}
