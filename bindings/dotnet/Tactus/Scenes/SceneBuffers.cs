using System;
using static Tactus.Native;

namespace Tactus
{
    /// <summary>One list of a scene, in an array that is used again for the next.</summary>
    internal sealed class ReusedList<T>
    {
        private T[] _items = new T[16];
        private int _count;
        private byte[] _bytes = Array.Empty<byte>();
        private int _byteCount;
        private IntPtr _scene;

        public ReadOnlySpan<T> Span => _items.AsSpan(0, _count);
        public T[] Items => _items;

        /// <summary>True if it must be filled, as it holds another scene's.</summary>
        public bool Begin(IntPtr scene, uint count)
        {
            if (scene == _scene) return false;
            (_scene, _byteCount) = (scene, 0);
            Resize((int)count);
            return true;
        }

        public void Resize(int count)
        {
            if (count > _items.Length) _items = new T[2 * count];
            _count = count;
        }

        /// <summary>Callers get copies, so that no span can outlive the library's memory.</summary>
        public ReadOnlyMemory<byte> Keep(tactus_bytes given)
        {
            var bytes = Utf8.SpanOf(given);
            if (_byteCount + bytes.Length > _bytes.Length)
                _bytes = new byte[Math.Max(2 * (_byteCount + bytes.Length), 1024)];
            var kept = _bytes.AsMemory(_byteCount, bytes.Length);
            bytes.CopyTo(kept.Span);
            _byteCount += bytes.Length;
            return kept;
        }
    }

    /// <summary>What lets one series of scenes, such as a client's frames, be read without allocating.</summary>
    internal sealed class SceneBuffers
    {
        // By each shape's number.
        private (Schema? Schema, SchemaEntry Kind, object? List)[] _structs = new (Schema?, SchemaEntry, object?)[16];

        /// <summary>Null before the join.</summary>
        public Schema? Schema { get; set; }

        public ReusedList<Entity> Entities { get; } = new ReusedList<Entity>();
        public ReusedList<Player> Players { get; } = new ReusedList<Player>();
        public ReusedList<Entity> Spawned { get; } = new ReusedList<Entity>();
        public ReusedList<Entity> Changed { get; } = new ReusedList<Entity>();
        public ReusedList<Despawned> Despawned { get; } = new ReusedList<Despawned>();
        /// <summary>By TACTUS_SHOWN and the like.</summary>
        public ReusedList<GameEvent>[] Events { get; } =
            { new ReusedList<GameEvent>(), new ReusedList<GameEvent>(), new ReusedList<GameEvent>() };
        public ReusedList<Effect> Effects { get; } = new ReusedList<Effect>();
        public ReusedList<ChatMessage> Chat { get; } = new ReusedList<ChatMessage>();

        /// <summary>Only after the join. Throws unless the schema has a kind that the struct matches.</summary>
        public (SchemaEntry Kind, ReusedList<T> List) Structs<T>(StructShape shape)
        {
            if (shape.Number >= _structs.Length) Array.Resize(ref _structs, 2 * shape.Number);
            ref var known = ref _structs[shape.Number];
            if (known.Schema != Schema)
            {
                var kind = Schema!.Kinds[shape.Name];
                shape.Matching(kind);
                known = (Schema, kind, known.List ?? new ReusedList<T>());
            }
            return (known.Kind, (ReusedList<T>)known.List!);
        }
    }
}
