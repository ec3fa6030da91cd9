using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>The native library, tactus_c.</summary>
    public static unsafe class Library
    {
        private static bool s_isLoaded;

        public static string Version
        {
            get
            {
                Load();
                return Marshal.PtrToStringUTF8((IntPtr)tactus_version());
            }
        }

        /// <summary>The monotonic clock that present times are on, in nanoseconds.</summary>
        public static long Now
        {
            get
            {
                Load();
                return tactus_now();
            }
        }

        /// <summary>The games that were built into it, which it can predict, simulate and play back.</summary>
        public static IReadOnlyList<(string Name, string Version)> Games
        {
            get
            {
                Load();
                var games = new List<(string, string)>();
                var game = new tactus_game { size = (uint)sizeof(tactus_game) };
                while (Check(tactus_library_game((uint)games.Count, &game)))
                    games.Add((Utf8.Decode(game.name), Utf8.Decode(game.version)));
                return games;
            }
        }

        /// <summary>Throws if the library is missing or too old. Whatever first needs it calls this.</summary>
        public static void Load()
        {
            if (s_isLoaded) return;
            var level = FindLevel();
            if (level < TACTUS_API_LEVEL)
            {
                throw new TactusException(TactusError.Library,
                    $"the native library tactus_c is older than this package: it has level {level} of the C API, " +
                    $"and level {TACTUS_API_LEVEL} is needed");
            }
            s_isLoaded = true;
        }

        private static bool IsTactus()
        {
            try
            {
                return tactus_version() != null;
            }
            catch (EntryPointNotFoundException)
            {
                return false;
            }
        }

        private static int FindLevel()
        {
            try
            {
                return tactus_api_level();
            }
            catch (EntryPointNotFoundException)
            {
                return IsTactus() ? 1 : throw new TactusException(TactusError.Library, "tactus_c is not of Tactus");
            }
            catch (Exception error) when (error is DllNotFoundException || error is BadImageFormatException)
            {
                throw new TactusException(TactusError.Library,
                    "the native library tactus_c cannot be loaded; put the one for this platform beside the program",
                        error);
            }
        }
    }
}
