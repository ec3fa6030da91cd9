using System;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>
    /// What exists at one moment. It and all that comes from it last until the next frame, or the end of a step.
    /// </summary>
    public readonly unsafe struct Scene
    {
        private readonly SceneBuffers? _buffers;

        internal Scene(IntPtr handle, SceneBuffers buffers) => (Handle, _buffers) = (handle, buffers);

        public Record Room
        {
            get
            {
                var (room, fields) = (Contents().room, Buffers.Schema?.Room);
                var isBlank = fields?.Children.Count > 0 && !Check(tactus_record_read(room, null, 0));
                return new Record(room, isBlank ? null : fields);
            }
        }

        /// <summary>In order of index. <see cref="All"/> is much faster for reading many.</summary>
        public ReadOnlySpan<Entity> Entities
        {
            get
            {
                var (list, count) = (Buffers.Entities, Contents().entity_count);
                if (!list.Begin(Handle, count)) return list.Span;
                for (var at = 0u; at < count; ++at) list.Items[at] = new Entity(this, at);
                return list.Span;
            }
        }

        /// <summary>In order of id.</summary>
        public ReadOnlySpan<Player> Players
        {
            get
            {
                var (list, count) = (Buffers.Players, Contents().player_count);
                if (!list.Begin(Handle, count)) return list.Span;
                var player = new tactus_player { size = (uint)sizeof(tactus_player) };
                for (var at = 0u; at < count; ++at)
                {
                    Check(tactus_scene_player(Handle, at, &player));
                    list.Items[at] = new Player(player.id, new Utf8Text(list.Keep(player.name)), player.away != 0,
                        new Record(player.record, Schema.Player));
                }
                return list.Span;
            }
        }

        internal IntPtr Handle { get; }
        internal SceneBuffers Buffers => _buffers ?? throw Blank("scene");
        internal Schema Schema =>
            Buffers.Schema ?? throw new TactusException(TactusError.NotPlaying, "the client has no seat yet");

        /// <summary>Every entity of the struct's kind, in one call. The next such call uses the same memory.</summary>
        public ReadOnlySpan<T> All<T>() where T : unmanaged, IFields
        {
            if (Buffers.Schema == null) return default;
            var shape = StructShape.Of<T>();
            var (kind, list) = Buffers.Structs<T>(shape);
            int result;
            do
            {
                fixed (T* rows = list.Items)
                    list.Resize(shape.ReadKind(Handle, kind, rows, list.Items.Length, out result));
            }
            while (result == TACTUS_ERROR_TOO_SHORT);
            Check(result);
            return list.Span;
        }

        /// <summary>
        /// The same into your own memory, for any kind whose first fields are the struct's. Returns the count.
        /// </summary>
        public int Read<T>(SchemaKey kind, Span<T> destination) where T : unmanaged, IFields
        {
            if (Buffers.Schema == null) return 0;
            var entry = Schema.Kinds[kind];
            fixed (T* rows = destination)
            {
                var count = StructShape.Of<T>().Matching(entry).ReadKind(Handle, entry, rows, destination.Length,
                    out var result);
                Check(result);
                return count;
            }
        }

        /// <summary>
        /// One field of every entity of a kind. A vector or a rotation takes a float for each component.
        /// </summary>
        public int Read(SchemaKey kind, SchemaKey field, Span<float> destination)
        {
            if (Buffers.Schema == null) return 0;
            var entry = Schema.Kinds[kind];
            fixed (float* data = destination)
            {
                var column = new tactus_column
                {
                    field = (uint)entry[field].Position,
                    format = TACTUS_AS_FLOAT,
                    data = data,
                    capacity_bytes = (nuint)destination.Length * sizeof(float),
                };
                uint count;
                Check(tactus_scene_read(Handle, (uint)entry.Position, &column, 1, &count));
                return (int)count;
            }
        }

        public int Count(SchemaKey kind)
        {
            uint count = 0;
            if (Buffers.Schema != null)
                Check(tactus_scene_read(Handle, (uint)Schema.Kinds[kind].Position, null, 0, &count));
            return (int)count;
        }

        public Entity? Find(EntityId id)
        {
            uint found;
            return At(tactus_scene_find_entity(Handle, id.Raw, &found), &found);
        }

        /// <summary>The player's first entity, of this kind or of any.</summary>
        public Entity? FindOwned(int player, string? kind = null)
        {
            uint found;
            return At(tactus_scene_find_owned(Handle, player, kind == null || Buffers.Schema == null
                ? -1 : Schema.Kinds[kind].Position, &found), &found);
        }

        public Player? FindPlayer(int id)
        {
            uint found;
            return Check(tactus_scene_find_player(Handle, id, &found)) ? Players[(int)found] : (Player?)null;
        }

        internal Entity? At(int result, uint* position) => Check(result) ? new Entity(this, *position) : (Entity?)null;

        /// <summary>Throws if the scene has ended.</summary>
        internal tactus_contents Contents()
        {
            var contents = new tactus_contents { size = (uint)sizeof(tactus_contents) };
            Check(tactus_scene_contents(Handle, &contents));
            return contents;
        }
    }
}
