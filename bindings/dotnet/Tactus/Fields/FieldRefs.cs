using System;
using System.Text;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>One field of one record.</summary>
    internal struct FieldRef
    {
        public IntPtr Record;
        public uint Field;
    }

    /// <summary>An element of a record's list or, by default, the record itself.</summary>
    internal readonly struct ListElement
    {
        private readonly bool _isElement;
        private readonly uint _list;
        private readonly uint _index;

        public ListElement(uint list, int index)
        {
            if (index is < 0 or >= ushort.MaxValue) throw Misuse($"a list has no element {index}");
            (_isElement, _list, _index) = (true, list, (uint)index);
        }

        public uint FieldOf(uint member) => _isElement ? tactus_element_field(_list, _index, member) : member;
    }

    /// <summary>A field of text or bytes, which is read only if you ask. It lasts as long as its record.</summary>
    public readonly unsafe struct TextRef
    {
        private readonly FieldRef _field;

        internal TextRef(FieldRef field) => _field = field;

        /// <summary>In bytes.</summary>
        public int Length => Bytes.Length;

        // The library's own memory, which no caller is given.
        private ReadOnlySpan<byte> Bytes
        {
            get
            {
                tactus_bytes text = default;
                if (_field.Record != IntPtr.Zero) Check(tactus_record_text(_field.Record, _field.Field, &text));
                return Utf8.SpanOf(text);
            }
        }

        /// <summary>Returns the number of bytes.</summary>
        public int CopyTo(Span<byte> destination)
        {
            var bytes = Bytes;
            return bytes.TryCopyTo(destination) ? bytes.Length
                : throw new TactusException(TactusError.TooShort,
                    $"the span holds {destination.Length} bytes, and there are {bytes.Length}");
        }

        /// <summary>Compares without allocating.</summary>
        public bool Is(string text) => Utf8.AreEqual(Bytes, text);

        public byte[] ToArray() => Bytes.ToArray();
        public override string ToString() => Encoding.UTF8.GetString(Bytes);
    }

    /// <summary>A list field, whose elements are read only if you ask. It lasts as long as its record.</summary>
    public readonly unsafe struct ListRef<T> where T : unmanaged, IFields
    {
#pragma warning disable CS0649 // The library writes it.
        private readonly FieldRef _field;
#pragma warning restore CS0649

        public int Count
        {
            get
            {
                uint count = 0;
                if (_field.Record != IntPtr.Zero) Check(tactus_record_list_size(_field.Record, _field.Field, &count));
                return (int)count;
            }
        }

        public T this[int index] => StructShape.Of<T>().ReadOne<T>(_field.Record, new ListElement(_field.Field, index));

        public Enumerator GetEnumerator() => new Enumerator(this);

        public struct Enumerator
        {
            private readonly ListRef<T> _list;
            private int _index;

            internal Enumerator(ListRef<T> list) => (_list, _index) = (list, -1);

            public T Current => _list[_index];
            public bool MoveNext() => ++_index < _list.Count;
        }
    }
}
