using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>It lasts as long as its scene. To find it in a later one, keep its id.</summary>
    public readonly unsafe struct Entity
    {
        internal Entity(Scene scene, uint position)
        {
            var entity = new tactus_entity { size = (uint)sizeof(tactus_entity) };
            Check(tactus_scene_entity(scene.Handle, position, &entity));
            (Scene, Position, Id, Teleports) =
                (scene, position, new EntityId(entity.index, entity.generation), (int)entity.teleports);
            Owner = entity.owner < 0 ? (int?)null : entity.owner;
            Fields = new Record(entity.record, scene.Schema.Kinds[(int)entity.kind]);
        }

        public EntityId Id { get; }
        public SchemaEntry Kind => Fields.Kind;
        public int? Owner { get; }
        /// <summary>Changes when it jumps.</summary>
        public int Teleports { get; }
        public Record Fields { get; }

        public Entity? Parent
        {
            get
            {
                uint found;
                return Scene.At(tactus_scene_find_parent(Scene.Handle, Position, &found), &found);
            }
        }

        /// <summary>
        /// Its first vector, and its first rotation or else its first angle about Z, through all its parents.
        /// </summary>
        public (Vec3 Position, Quat Rotation) World
        {
            get
            {
                Vec3 position;
                Quat rotation;
                Check(tactus_scene_entity_world(Scene.Handle, Position, (double*)&position, (double*)&rotation));
                return (position, rotation);
            }
        }

        internal Scene Scene { get; }
        internal uint Position { get; }

        public T Read<T>() where T : unmanaged, IFields => Fields.Read<T>();

        /// <summary>Reads it, if its kind has the struct's name.</summary>
        public bool TryRead<T>(out T value) where T : unmanaged, IFields => Fields.TryRead(out value);
    }

    public readonly struct Player
    {
        internal Player(int id, Utf8Text name, bool isAway, Record fields) =>
            (Id, Name, IsAway, Fields) = (id, name, isAway, fields);

        public int Id { get; }
        /// <summary>As the player or their token gave it: treat it as untrusted text.</summary>
        public Utf8Text Name { get; }
        /// <summary>The connection is gone, and the seat is being held.</summary>
        public bool IsAway { get; }
        public Record Fields { get; }
    }
}
