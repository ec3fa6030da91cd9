using System;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    // What a frame lists. The bytes of each are reused for a later frame.

    public readonly struct Despawned
    {
        internal Despawned(EntityId id, SchemaEntry kind) => (Id, Kind) = (id, kind);

        public EntityId Id { get; }
        public SchemaEntry Kind { get; }
    }

    public readonly struct GameEvent
    {
        private readonly Schema? _schema;

        internal GameEvent(long tick, ReadOnlyMemory<byte> data, Schema schema) =>
            (Tick, Data, _schema) = (tick, data, schema);

        public long Tick { get; }
        public ReadOnlyMemory<byte> Data { get; }
        /// <summary>The data, for a game whose events are text.</summary>
        public Utf8Text Text => new Utf8Text(Data);

        /// <summary>False if it is another event. Its texts and lists last until the next event is read.</summary>
        public bool TryRead<T>(out T value) where T : unmanaged, IFields
        {
            value = default;
            return TryRead(out Record message) && message.TryRead(out value);
        }

        /// <summary>False unless it is one of the schema's events.</summary>
        public bool TryRead(out Record message) =>
            (_schema ?? throw Blank("event")).TryReadMessage(Data.Span, out message);
    }

    public readonly struct Effect
    {
        private readonly GameEvent _asEvent;

        internal Effect(Utf8Text name, long number, GameEvent asEvent) =>
            (Name, Number, _asEvent) = (name, number, asEvent);

        public Utf8Text Name { get; }
        public long Number { get; }
        public ReadOnlyMemory<byte> Data => _asEvent.Data;

        /// <summary>For a struct that a game's C++ has played, and has also listed among its schema's events.</summary>
        public bool TryRead<T>(out T value) where T : unmanaged, IFields => _asEvent.TryRead(out value);
    }

    public readonly struct ChatMessage
    {
        internal ChatMessage(tactus_chat chat, Utf8Text text) =>
            (Sender, Recipient, Channel, Text) =
                (chat.sender, chat.recipient < 0 ? (int?)null : chat.recipient, (byte)chat.channel, text);

        public int Sender { get; }
        /// <summary>Null for everybody.</summary>
        public int? Recipient { get; }
        public byte Channel { get; }
        /// <summary>A player's own words: treat it as untrusted text.</summary>
        public Utf8Text Text { get; }
    }
}
