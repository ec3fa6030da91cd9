using System;
using System.Collections.Generic;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>A struct that lists its fields. <c>tactus schema --format csharp</c> prints those of a game.</summary>
    public interface IFields
    {
        /// <summary>Is called once, to name the first fields of the schema's, in order.</summary>
        void Map(FieldMap map);
    }

    /// <summary>Learns where in a struct each field goes.</summary>
    public sealed unsafe class FieldMap
    {
        private readonly Type _type;
        private readonly byte* _first;
        private readonly int _size;
        private uint _fieldCount;
        private uint _buttonCount;

        internal FieldMap(Type type, void* first, int size)
        {
            _type = type;
            _first = (byte*)first;
            _size = size;
        }

        internal string? Name { get; private set; }
        internal List<Member> Members { get; } = new List<Member>();
        internal List<Member> Buttons { get; } = new List<Member>();

        /// <summary>The name of its kind, or of its event.</summary>
        public void Named(string name) => Name = name;

        public void Field(string name, ref double value) => Add(name, ref value, MemberType.Double);
        public void Field(string name, ref float value) => Add(name, ref value, MemberType.Float);
        public void Field(string name, ref int value) => Add(name, ref value, MemberType.Int32);
        public void Field(string name, ref long value) => Add(name, ref value, MemberType.Int64);
        public void Field(string name, ref bool value) => Add(name, ref value, MemberType.Bool);
        public void Field(string name, ref Vec2 value) => Add(name, ref value, MemberType.Vec2);
        public void Field(string name, ref Vec3 value) => Add(name, ref value, MemberType.Vec3);
        public void Field(string name, ref Quat value) => Add(name, ref value, MemberType.Quat);
        public void Field(string name, ref EntityId value) => Add(name, ref value, MemberType.Id);
        public void Field(string name, ref TextRef value) => Add(name, ref value, MemberType.Text);

        public void Field<T>(string name, ref ListRef<T> value) where T : unmanaged, IFields =>
            Add(name, ref value, MemberType.List, StructShape.Of<T>());

        /// <summary>The names are those of its values from 0 on, which must be the first of the schema's.</summary>
        public void Enumeration<T>(string name, ref T value, params string[] names) where T : unmanaged, Enum
        {
            if (sizeof(T) != sizeof(int)) throw Misuse($"the enum {typeof(T).Name} must be of int");
            if (NotNull(names, nameof(names)).Length == 0) throw Misuse($"the enumeration \"{name}\" needs its names");
            Add(name, ref value, MemberType.Int32);
            Members[^1].ValueNames = names;
        }

        /// <summary>In a struct of controls, whose fields are the axes.</summary>
        public void Button(string name, ref bool value) =>
            Buttons.Add(new Member(name, _buttonCount++, OffsetOf(name, ref value), MemberType.Bool, null));

        // These are an entity's own, and no fields of the schema.
        public void Id(ref EntityId value) => AddOwn(TACTUS_ENTITY_ID, ref value, MemberType.Id);
        /// <summary>A player, or -1.</summary>
        public void Owner(ref int value) => AddOwn(TACTUS_ENTITY_OWNER, ref value, MemberType.Int32);
        public void Teleports(ref int value) => AddOwn(TACTUS_ENTITY_TELEPORTS, ref value, MemberType.Int32);
        public void WorldPosition(ref Vec3 value) => AddOwn(TACTUS_ENTITY_WORLD_POSITION, ref value, MemberType.Vec3);
        public void WorldRotation(ref Quat value) => AddOwn(TACTUS_ENTITY_WORLD_ROTATION, ref value, MemberType.Quat);

        private void Add<T>(string name, ref T value, MemberType type, StructShape? element = null) where T
            : unmanaged =>
            Members.Add(new Member(NotNull(name, nameof(name)), _fieldCount++, OffsetOf(name, ref value), type,
                element));

        private void AddOwn<T>(uint field, ref T value, MemberType type) where T : unmanaged =>
            Members.Add(new Member(null, field, OffsetOf("an entity's own value", ref value), type, null));

        private int OffsetOf<T>(string name, ref T value) where T : unmanaged
        {
            fixed (T* place = &value)
            {
                var offset = (byte*)place - _first;
                return offset >= 0 && offset + sizeof(T) <= _size
                    ? (int)offset : throw Misuse($"{_type.Name} maps {name} to something outside itself");
            }
        }
    }
}
