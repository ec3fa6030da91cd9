using System;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>
    /// The fields of an entity, a player, the room, a message or a list's element. It lasts as long as its scene.
    /// </summary>
    public readonly unsafe struct Record
    {
        private readonly IntPtr _handle;
        private readonly SchemaEntry? _fields;
        private readonly ListElement _element;

        internal Record(IntPtr handle, SchemaEntry? fields, ListElement element = default) =>
            (_handle, _fields, _element) = (handle, fields, element);

        /// <summary>Its kind or its message in the schema. The children are its fields.</summary>
        public SchemaEntry Kind => _fields ?? throw (_handle == IntPtr.Zero ? Blank("record")
            : new TactusException(TactusError.NotPlaying, "the room has no fields until the client has played"));

        /// <summary>All at once. A frame's room is blank until the client has played.</summary>
        public T Read<T>() where T : unmanaged, IFields =>
            _fields == null && _handle != IntPtr.Zero
                ? default : StructShape.Of<T>().Matching(Kind).ReadOne<T>(_handle, _element);

        /// <summary>Reads it, if its kind has the struct's name.</summary>
        public bool TryRead<T>(out T value) where T : unmanaged, IFields
        {
            var isIt = Kind.Name == StructShape.Of<T>().Name;
            value = isIt ? Read<T>() : default;
            return isIt;
        }

        /// <summary>A scalar, a real, an angle, an integer, a boolean or an enumeration.</summary>
        public double Number(SchemaKey field)
        {
            double number;
            Check(tactus_record_number(_handle, Locate(field), &number));
            return number;
        }

        /// <summary>The name of an enumeration's value.</summary>
        public string ValueName(SchemaKey field) => Kind[field][(int)Number(field)].Name;

        /// <summary>With two components, Z is 0.</summary>
        public Vec3 Vector(SchemaKey field)
        {
            Vec3 vector;
            Check(tactus_record_vector(_handle, Locate(field), (double*)&vector));
            return vector;
        }

        public Quat Rotation(SchemaKey field)
        {
            Quat rotation;
            Check(tactus_record_rotation(_handle, Locate(field), (double*)&rotation));
            return rotation;
        }

        /// <summary>A text or bytes.</summary>
        public TextRef Text(SchemaKey field) => new TextRef(new FieldRef { Record = _handle, Field = Locate(field) });

        /// <summary>A reference or a parent.</summary>
        public EntityId Reference(SchemaKey field)
        {
            tactus_id id;
            Check(tactus_record_reference(_handle, Locate(field), &id));
            return new EntityId(id);
        }

        public int Count(SchemaKey list)
        {
            uint count;
            Check(tactus_record_list_size(_handle, Locate(list), &count));
            return (int)count;
        }

        public Record Element(SchemaKey list, int index) =>
            new Record(_handle, Kind[list], new ListElement(Locate(list), index));

        private uint Locate(SchemaKey field) => _element.FieldOf((uint)Kind[field].Position);
    }
}
