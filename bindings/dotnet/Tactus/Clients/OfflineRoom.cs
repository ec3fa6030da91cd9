using System;
using System.Collections.Generic;
using System.Linq;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>What a server's options and its first token would have said. Null stands for the default.</summary>
    public sealed class OfflineOptions
    {
        /// <summary>One of <see cref="Library.Games"/>, by default the first.</summary>
        public string? Game { get; set; }
        public IDictionary<string, string> GameOptions { get; } = new Dictionary<string, string>();
        public double? TickRate { get; set; }
        public int? RoomSize { get; set; }
        public string? Room { get; set; }
        /// <summary>As JSON.</summary>
        public string? Match { get; set; }
        public ulong? Seed { get; set; }
        /// <summary>For tests: its time begins at 0, and moves only by <see cref="OfflineRoom.SetTime"/>.</summary>
        public bool ManualClock { get; set; }
    }

    /// <summary>A match inside the program. Use it and all its clients from one thread at a time.</summary>
    public sealed unsafe class OfflineRoom : NativeObject
    {
        public OfflineRoom(OfflineOptions? options = null)
        {
            options ??= new OfflineOptions();
            var given = new tactus_offline_options { size = (uint)sizeof(tactus_offline_options) };
            Check(tactus_offline_default_options(&given));
            using var texts = new NativeTexts();
            given.game = texts.Add(options.Game);
            given.room = texts.Add(options.Room);
            given.match = texts.Add(options.Match);
            (given.tick_rate, given.room_size) =
                (options.TickRate ?? given.tick_rate, (uint?)options.RoomSize ?? given.room_size);
            (given.has_seed, given.seed, given.manual_clock) =
                (options.Seed != null ? 1 : 0, options.Seed ?? 0, options.ManualClock ? 1 : 0);
            var settings =
                options.GameOptions.Select(option => (IntPtr)texts.Add($"{option.Key}={option.Value}")).ToArray();
            fixed (IntPtr* first = settings)
            {
                given.game_options = (byte**)first;
                given.game_option_count = (uint)settings.Length;
                IntPtr handle;
                Check(tactus_offline_create(&given, &handle));
                Handle = handle;
            }
        }

        /// <summary>
        /// The client may outlive the room. If that is full or its match has ended, it is closed at once.
        /// </summary>
        public Client Join(string? name = null, string? claims = null, bool spectate = false, TimeSpan replayTime =
            default)
        {
            using var texts = new NativeTexts();
            var player = new tactus_offline_player
            {
                size = (uint)sizeof(tactus_offline_player),
                spectate = spectate ? 1 : 0,
                name = texts.Add(name),
                claims = texts.Add(claims),
                replay_seconds = replayTime.TotalSeconds,
            };
            IntPtr client;
            Check(tactus_offline_join(Handle, &player, &client));
            return new Client(client);
        }

        /// <summary>In nanoseconds.</summary>
        public void SetTime(long now) => Check(tactus_offline_set_time(Handle, now));

        private protected override int Destroy() => tactus_offline_destroy(Handle);
    }
}
