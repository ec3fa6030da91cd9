using System;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>A typed command. <c>tactus schema --format csharp</c> prints those of a game.</summary>
    public interface ICommand
    {
        string Name { get; }

        void Write(RecordWriter writer);
    }

    /// <summary>Sets the fields of a predicted entity until its step ends, or of a command until it is sent.</summary>
    public readonly unsafe struct RecordWriter
    {
        private readonly SchemaEntry? _fields;
        private readonly ListElement _element;

        internal RecordWriter(IntPtr handle, SchemaEntry fields, ListElement element = default) =>
            (Handle, _fields, _element) = (handle, fields, element);

        internal IntPtr Handle { get; }

        private SchemaEntry Fields => _fields ?? throw Blank("writer");

        /// <summary>All at once, but for its texts and lists, which stay as they are.</summary>
        public RecordWriter Set<T>(T value) where T : unmanaged, IFields
        {
            foreach (var member in StructShape.Of<T>().Matching(Fields).Members)
            {
                if (member.Name == null || member.Format == TACTUS_AS_RECORD) continue;
                var place = (byte*)&value + member.Offset;
                var field = (int)member.Field;
                _ = member.Type switch
                {
                    MemberType.Vec2 => Set(field, *(Vec2*)place),
                    MemberType.Vec3 => Set(field, *(Vec3*)place),
                    MemberType.Quat => Set(field, *(Quat*)place),
                    MemberType.Id => Set(field, *(EntityId*)place),
                    _ => Set(field, member.GetNumber((byte*)&value)),
                };
            }
            return this;
        }

        public RecordWriter Set(SchemaKey field, double value) =>
            Done(tactus_writer_set_number(Handle, Locate(field), value));
        public RecordWriter Set(SchemaKey field, bool value) => Set(field, value ? 1 : 0);
        public RecordWriter Set(SchemaKey field, Vec2 value) => Set(field, new Vec3(value.X, value.Y, 0));
        public RecordWriter Set(SchemaKey field, Vec3 value) =>
            Done(tactus_writer_set_vector(Handle, Locate(field), (double*)&value));
        public RecordWriter Set(SchemaKey field, Quat value) =>
            Done(tactus_writer_set_rotation(Handle, Locate(field), (double*)&value));
        public RecordWriter Set(SchemaKey field, EntityId value) =>
            Done(tactus_writer_set_reference(Handle, Locate(field), value.Raw));

        /// <summary>A text, or an enumeration by the name of its value.</summary>
        public RecordWriter Set(SchemaKey field, string value) => Fields[field].Type == FieldType.Enumeration
            ? Set(field, Fields[field][value].Position)
            : SetBytes(field, Utf8.Encode(value, stackalloc byte[Utf8.RoomFor(value)]));

        public RecordWriter SetBytes(SchemaKey field, ReadOnlySpan<byte> value)
        {
            fixed (byte* bytes = value)
                return Done(tactus_writer_set_text(Handle, Locate(field), bytes, (nuint)value.Length));
        }

        /// <summary>New elements are blank.</summary>
        public RecordWriter Resize(SchemaKey list, int count) =>
            Done(tactus_writer_resize(Handle, Locate(list), (uint)count));

        public RecordWriter Element(SchemaKey list, int index) =>
            new RecordWriter(Handle, Fields[list], new ListElement(Locate(list), index));

        private uint Locate(SchemaKey field) => _element.FieldOf((uint)Fields[field].Position);

        private RecordWriter Done(int result)
        {
            Check(result);
            return this;
        }
    }
}
