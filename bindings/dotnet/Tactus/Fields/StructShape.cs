using System;
using System.Linq;
using System.Threading;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    internal enum MemberType { Double, Float, Int32, Int64, Bool, Vec2, Vec3, Quat, Id, Text, List }

    /// <summary>One member of a struct, and the field that it holds.</summary>
    internal sealed unsafe class Member
    {
        public Member(string? name, uint field, int offset, MemberType type, StructShape? element)
        {
            (Name, Field, Offset, Type, Element) = (name, field, offset, type, element);
            Format = type switch
            {
                MemberType.Float => TACTUS_AS_FLOAT,
                MemberType.Int32 => TACTUS_AS_INT32,
                MemberType.Int64 => TACTUS_AS_INT64,
                MemberType.Bool => TACTUS_AS_BOOL,
                MemberType.Id => TACTUS_AS_ID,
                MemberType.Text or MemberType.List => TACTUS_AS_RECORD,
                _ => TACTUS_AS_DOUBLE,
            };
        }

        /// <summary>Null for an entity's own value, such as its id.</summary>
        public string? Name { get; }
        public uint Field { get; }
        public int Offset { get; }
        public MemberType Type { get; }
        public StructShape? Element { get; }
        public int Format { get; }
        /// <summary>Of an enumeration.</summary>
        public string[] ValueNames { get; set; } = Array.Empty<string>();

        public bool CanHold(SchemaEntry field)
        {
            var isWhole = field.Type is FieldType.Integer or FieldType.Boolean or FieldType.Enumeration;
            return Type switch
            {
                MemberType.Double or MemberType.Float =>
                    isWhole || field.Type is FieldType.Scalar or FieldType.Real or FieldType.Angle,
                MemberType.Int32 => isWhole && field.Min >= int.MinValue && field.Max <= int.MaxValue,
                MemberType.Int64 => isWhole,
                MemberType.Bool => field.Type == FieldType.Boolean,
                MemberType.Vec2 => field.Type == FieldType.Vector && field.Extent == 2,
                MemberType.Vec3 => field.Type == FieldType.Vector && field.Extent == 3,
                MemberType.Quat => field.Type == FieldType.Rotation,
                MemberType.Id => field.Type is FieldType.Reference or FieldType.Parent,
                MemberType.Text => field.Type is FieldType.Text or FieldType.Bytes,
                _ => field.Type == FieldType.List,
            };
        }

        // These two are for a member that is one number.
        public double GetNumber(byte* row) => Type switch
        {
            MemberType.Double => *(double*)(row + Offset),
            MemberType.Float => *(float*)(row + Offset),
            MemberType.Int32 => *(int*)(row + Offset),
            MemberType.Int64 => *(long*)(row + Offset),
            _ => row[Offset] != 0 ? 1 : 0,
        };

        public void SetNumber(byte* row, double value)
        {
            switch (Type)
            {
                case MemberType.Double: *(double*)(row + Offset) = value; break;
                case MemberType.Float: *(float*)(row + Offset) = (float)value; break;
                case MemberType.Int32: *(int*)(row + Offset) = (int)value; break;
                case MemberType.Int64: *(long*)(row + Offset) = (long)value; break;
                default: *(bool*)(row + Offset) = value != 0; break;
            }
        }
    }

    /// <summary>What a struct's Map has said, as the columns by which the library fills an array of it.</summary>
    internal sealed unsafe class StructShape
    {
        private static int _count;

        private readonly Type _type;
        private readonly int _size;
        private readonly string? _name;
        private readonly Member[] _unfinished;

        private StructShape(Type type, int size, FieldMap map)
        {
            (_type, _size, _name, Members, Buttons) =
                (type, size, map.Name, map.Members.ToArray(), map.Buttons.ToArray());
            _unfinished = Members.Where(member => member.Format is TACTUS_AS_RECORD or TACTUS_AS_ID).ToArray();
        }

        public int Number { get; } = Interlocked.Increment(ref _count);
        public Member[] Members { get; }
        public Member[] Buttons { get; }
        public string Name => _name ?? throw Misuse($"{_type.Name} has no name; its Map must call Named");

        public static StructShape Of<T>() where T : unmanaged, IFields => Known<T>.Shape ??= Learn<T>();

        /// <summary>Throws unless its fields are the first of the entry's, by name and type.</summary>
        public StructShape Matching(SchemaEntry fields)
        {
            if (!fields.Matches.Contains(this)) Compare(Members, fields);
            return this;
        }

        /// <summary>The same for controls.</summary>
        public StructShape Matching(Schema schema)
        {
            if (!schema.Buttons.Matches.Contains(this)) Compare(Buttons, schema.Buttons);
            return Matching(schema.Axes);
        }

        public int ReadKind(IntPtr scene, SchemaEntry kind, void* rows, int capacity, out int result)
        {
            var columns = stackalloc tactus_column[Members.Length + 1];
            Describe(columns, rows, capacity, default);
            uint count;
            result = tactus_scene_read(scene, (uint)kind.Position, columns, (uint)Members.Length, &count);
            if (result == TACTUS_OK) Complete(rows, (int)count, default);
            return (int)count;
        }

        public T ReadOne<T>(IntPtr record, ListElement element) where T : unmanaged
        {
            T value = default;
            var columns = stackalloc tactus_column[Members.Length + 1];
            Describe(columns, &value, 1, element);
            Check(tactus_record_read(record, columns, (uint)Members.Length));
            Complete(&value, 1, element);
            return value;
        }

        private static StructShape Learn<T>() where T : unmanaged, IFields
        {
            T blank = default;
            var map = new FieldMap(typeof(T), &blank, sizeof(T));
            blank.Map(map);
            return new StructShape(typeof(T), sizeof(T), map);
        }

        private void Compare(Member[] members, SchemaEntry fields)
        {
            foreach (var member in members)
            {
                if (member.Name == null) continue;
                var field = fields.Find((int)member.Field);
                if (field?.Name != member.Name)
                {
                    throw Misuse($"{_type.Name} has \"{member.Name}\" where the server's \"{fields}\" has " +
                                 (field == null ? "nothing" : $"\"{field}\""));
                }
                if (members != Buttons && !member.CanHold(field))
                {
                    throw Misuse(
                        $"{_type.Name} has \"{field}\" as {member.Type}, which cannot hold the server's {field.Type}");
                }
                var names = field.Children.Select(child => child.Name);
                if (!names.Take(member.ValueNames.Length).SequenceEqual(member.ValueNames))
                {
                    throw Misuse($"{_type.Name} has other values of \"{field}\" than the server, which has " +
                                 string.Join(", ", names));
                }
                member.Element?.Matching(field);
            }
            fields.Matches.Add(this);
        }

        private void Describe(tactus_column* columns, void* rows, int capacity, ListElement element)
        {
            foreach (var member in Members)
            {
                *columns++ = new tactus_column
                {
                    field = element.FieldOf(member.Field),
                    format = member.Format,
                    data = (byte*)rows + member.Offset,
                    capacity_bytes = capacity > 0 ? (nuint)((long)capacity * _size - member.Offset) : 0,
                    stride_bytes = (nuint)_size,
                };
            }
        }

        // The library has written each id in C's form, and the record of each text and list without its field.
        private void Complete(void* rows, int count, ListElement element)
        {
            foreach (var member in _unfinished)
            {
                var (isId, field) = (member.Format == TACTUS_AS_ID, element.FieldOf(member.Field));
                var place = (byte*)rows + member.Offset;
                for (var row = 0; row < count; ++row, place += _size)
                {
                    if (isId) *(EntityId*)place = new EntityId(*(tactus_id*)place);
                    else ((FieldRef*)place)->Field = field;
                }
            }
        }

        private static class Known<T>
        {
            public static StructShape? Shape;
        }
    }
}
