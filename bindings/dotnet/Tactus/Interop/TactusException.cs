using System;
using System.Runtime.InteropServices;
using static Tactus.Native;

namespace Tactus
{
    public enum TactusError
    {
        /// <summary>A default struct was used, which refers to nothing.</summary>
        Null = TACTUS_ERROR_NULL,
        Size = TACTUS_ERROR_SIZE,
        /// <summary>Malformed, out of range, unknown to the schema, or of the wrong type.</summary>
        Argument = TACTUS_ERROR_ARGUMENT,
        NotPlaying = TACTUS_ERROR_NOT_PLAYING,
        TooLarge = TACTUS_ERROR_TOO_LARGE,
        /// <summary>A client was called from its own prediction.</summary>
        Predicting = TACTUS_ERROR_PREDICTING,
        Internal = TACTUS_ERROR_INTERNAL,
        /// <summary>Something of an earlier frame, step or message was used.</summary>
        Stale = TACTUS_ERROR_STALE,
        TooShort = TACTUS_ERROR_TOO_SHORT,
        Recording = TACTUS_ERROR_RECORDING,
        /// <summary>The native library is missing, or older than this package.</summary>
        Library = -100,
    }

    public sealed class TactusException : Exception
    {
        internal TactusException(TactusError error, string message, Exception? cause = null) : base(message, cause)
        {
            Error = error;
        }

        public TactusError Error { get; }
    }

    internal static unsafe class Results
    {
        /// <summary>Throws for an error. False stands for TACTUS_NONE.</summary>
        public static bool Check(int result) => result < TACTUS_OK ? throw Failure(result) : result == TACTUS_OK;

        public static TactusException Misuse(string message) => new TactusException(TactusError.Argument, message);

        public static TactusException Blank(string what) =>
            new TactusException(TactusError.Null, $"the {what} is a default value, and refers to nothing");

        public static T NotNull<T>(T? value, string name) where T : class =>
            value ?? throw new ArgumentNullException(name);

        private static TactusException Failure(int result) =>
            new TactusException((TactusError)result, Marshal.PtrToStringUTF8((IntPtr)tactus_last_error()));
    }
}
