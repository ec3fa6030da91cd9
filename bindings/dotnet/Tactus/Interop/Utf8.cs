using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>A text that becomes a string only if you ask. Its bytes are reused for a later frame.</summary>
    public readonly struct Utf8Text
    {
        internal Utf8Text(ReadOnlyMemory<byte> bytes) => Bytes = bytes;

        public ReadOnlyMemory<byte> Bytes { get; }

        /// <summary>Compares without allocating.</summary>
        public bool Is(string text) => Utf8.AreEqual(Bytes.Span, text);

        public override string ToString() => Encoding.UTF8.GetString(Bytes.Span);
    }

    internal static unsafe class Utf8
    {
        // Above every limit of the library's, and small enough for the stack.
        private const int MaxBytes = 32 * 1024;

        public static ReadOnlySpan<byte> SpanOf(tactus_bytes bytes) =>
            new ReadOnlySpan<byte>(bytes.data, (int)bytes.size);

        public static string Decode(tactus_bytes bytes) => Encoding.UTF8.GetString(SpanOf(bytes));

        public static bool IsTooLarge(string text) =>
            Encoding.UTF8.GetByteCount(NotNull(text, nameof(text))) >= MaxBytes;

        /// <summary>How much of the stack <see cref="Encode"/> needs.</summary>
        public static int RoomFor(string text) => IsTooLarge(text)
            ? throw new TactusException(TactusError.TooLarge,
                $"a text has {text.Length} characters, which is more than any call takes")
            : Encoding.UTF8.GetByteCount(text) + 1;

        /// <summary>A zero follows the result.</summary>
        public static Span<byte> Encode(string text, Span<byte> room)
        {
            var size = Encoding.UTF8.GetBytes(text, room);
            room[size] = 0;
            return room.Slice(0, size);
        }

        public static bool AreEqual(ReadOnlySpan<byte> bytes, string text) =>
            NotNull(text, nameof(text)).Length <= bytes.Length && Encoding.UTF8.GetByteCount(text) == bytes.Length &&
            bytes.SequenceEqual(Encode(text, stackalloc byte[RoomFor(text)]));
    }

    /// <summary>The texts of one call's options, as C takes them.</summary>
    internal sealed unsafe class NativeTexts : IDisposable
    {
        private readonly List<IntPtr> _texts = new List<IntPtr>();

        public byte* Add(string? text)
        {
            if (text != null && text.Contains('\0')) throw Misuse("an option has a zero character in it");
            _texts.Add(Marshal.StringToCoTaskMemUTF8(text));
            return (byte*)_texts[_texts.Count - 1];
        }

        public void Dispose() => _texts.ForEach(Marshal.FreeCoTaskMem);
    }
}
