using System;
using System.Collections.Generic;
using System.Linq;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    public enum FieldType
    {
        /// <summary>The entry is no field.</summary>
        None = TACTUS_TYPE_NONE,
        Scalar = TACTUS_TYPE_SCALAR,
        Angle = TACTUS_TYPE_ANGLE,
        Rotation = TACTUS_TYPE_ROTATION,
#pragma warning disable CA1720 // It is the schema's own word.
        Integer = TACTUS_TYPE_INTEGER,
#pragma warning restore CA1720
        Text = TACTUS_TYPE_TEXT,
        Real = TACTUS_TYPE_REAL,
        Vector = TACTUS_TYPE_VECTOR,
        Boolean = TACTUS_TYPE_BOOLEAN,
        Enumeration = TACTUS_TYPE_ENUMERATION,
        Reference = TACTUS_TYPE_REFERENCE,
        Parent = TACTUS_TYPE_PARENT,
        Bytes = TACTUS_TYPE_BYTES,
        List = TACTUS_TYPE_LIST,
    }

    /// <summary>The name or the position of something in a schema. A string or a number converts to it.</summary>
    public readonly struct SchemaKey
    {
        private SchemaKey(string? name, int position) => (Name, Position) = (name, position);

        internal string? Name { get; }
        internal int Position { get; }

        public static implicit operator SchemaKey(string name) => new SchemaKey(NotNull(name, nameof(name)), 0);
        public static implicit operator SchemaKey(int position) => new SchemaKey(null, position);

        public override string ToString() => Name != null ? $"\"{Name}\"" : $"at position {Position}";
    }

    /// <summary>A list of a schema, a kind, a message, a field, a button, or a name of an enumeration.</summary>
    public sealed unsafe class SchemaEntry
    {
        private readonly tactus_entry _entry;
        private readonly SchemaEntry[] _children;
        private readonly Dictionary<string, SchemaEntry> _byName = new Dictionary<string, SchemaEntry>();

        internal SchemaEntry(IntPtr schema, uint number, int position = 0)
        {
            var entry = new tactus_entry { size = (uint)sizeof(tactus_entry) };
            Check(tactus_schema_entry(schema, number, &entry));
            (_entry, Position, Name, CurvedBy) =
                (entry, position, Utf8.Decode(entry.name), Utf8.Decode(entry.curved_by));
            _children = new SchemaEntry[entry.child_count];
            for (var at = 0; at < _children.Length; ++at)
            {
                _children[at] = new SchemaEntry(schema, entry.first_child + (uint)at, at);
                _byName[_children[at].Name] = _children[at];
            }
        }

        public string Name { get; }
        /// <summary>Among its parent's children.</summary>
        public int Position { get; }
        /// <summary>A kind's or a message's fields, a list field's members, or an enumeration's names.</summary>
        public IReadOnlyList<SchemaEntry> Children => _children;

        public FieldType Type => (FieldType)_entry.type;
        public double Min => _entry.min;
        public double Max => _entry.max;
        public double Precision => _entry.precision;
        /// <summary>
        /// An angle's steps, a rotation's bits, a vector's components, or the most bytes or elements.
        /// </summary>
        public int Extent => (int)_entry.extent;
        public bool IsOwnerOnly => _entry.owner_only != 0;
        public bool IsStepped => _entry.stepped != 0;
        public bool IsPeak => _entry.peak != 0;
        /// <summary>The field of its velocity, or empty.</summary>
        public string CurvedBy { get; }
        /// <summary>A button's max_press_age, or a kind's min_lifetime.</summary>
        public TimeSpan? Span => _entry.seconds < 0 ? (TimeSpan?)null : Times.Of(_entry.seconds);

        /// <summary>The structs that have been found to match its children.</summary>
        internal HashSet<StructShape> Matches { get; } = new HashSet<StructShape>();

        /// <summary>Throws if there is no such child.</summary>
        public SchemaEntry this[SchemaKey key] => Find(key) ?? throw Missing(key);

        public SchemaEntry? Find(SchemaKey key) =>
            key.Name != null ? _byName.GetValueOrDefault(key.Name) : (uint)key.Position < _children.Length
                ? _children[key.Position] : null;

        public override string ToString() => Name;

        private TactusException Missing(SchemaKey key) => Misuse(
            $"\"{Name}\" has nothing {(key.Name != null ? "called " : "")}{key}; it has " +
            (_children.Length == 0 ? "nothing" : string.Join(", ", _children.Select(child => child.Name))));
    }

    /// <summary>What a game takes in and shows.</summary>
    public sealed unsafe class Schema
    {
        private readonly IntPtr _handle;

        internal Schema(IntPtr handle)
        {
            _handle = handle;
            Axes = new SchemaEntry(handle, TACTUS_AXES);
            Buttons = new SchemaEntry(handle, TACTUS_BUTTONS);
            Kinds = new SchemaEntry(handle, TACTUS_KINDS);
            Room = new SchemaEntry(handle, TACTUS_ROOM_FIELDS);
            Player = new SchemaEntry(handle, TACTUS_PLAYER_FIELDS);
            Commands = new SchemaEntry(handle, TACTUS_COMMANDS);
            Events = new SchemaEntry(handle, TACTUS_EVENTS);
        }

        public SchemaEntry Axes { get; }
        public SchemaEntry Buttons { get; }
        public SchemaEntry Kinds { get; }
        public SchemaEntry Room { get; }
        public SchemaEntry Player { get; }
        public SchemaEntry Commands { get; }
        public SchemaEntry Events { get; }

        /// <summary>Reads a typed event or command. The record lasts until the next message is read.</summary>
        public bool TryReadMessage(ReadOnlySpan<byte> data, out Record message)
        {
            var read = new tactus_message { size = (uint)sizeof(tactus_message) };
            fixed (byte* bytes = data)
            {
                var isKnown = Check(tactus_schema_read_message(_handle, bytes, (nuint)data.Length, &read));
                message = isKnown ? new Record(read.record,
                    (read.list == TACTUS_EVENTS ? Events : Commands)[(int)read.kind]) : default;
                return isKnown;
            }
        }
    }
}
