using System;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>
    /// What to draw for one present time. It lasts until the next frame. Before the join its scene is empty.
    /// </summary>
    public readonly unsafe struct Frame
    {
        private readonly tactus_frame _frame;

        internal Frame(tactus_frame frame, SceneBuffers buffers) =>
            (_frame, Scene) = (frame, new Scene(frame.scene, buffers));

        public Scene Scene { get; }
        /// <summary>The first entity that this client's player owns.</summary>
        public Entity? OwnEntity => _frame.own_entity < 0 ? (Entity?)null : new Entity(Scene, (uint)_frame.own_entity);

        public double RenderTick => _frame.render_tick;
        public long NewestTick => _frame.newest_tick;
        /// <summary>
        /// The newest that the server has vouched for. Only with rollback is it less than the newest.
        /// </summary>
        public long VerifiedTick => _frame.verified_tick;
        public bool IsStarved => _frame.starved != 0;
        public bool IsPaused => _frame.paused != 0;
        public TimeSpan Delay => Times.Of(_frame.delay_seconds);
        /// <summary>The game's seconds a second, for animation and sound to follow.</summary>
        public double Speed => _frame.speed;

        /// <summary>
        /// Since the last frame that was asked for this, <see cref="Changed"/> or <see cref="Despawned"/>.
        /// </summary>
        public ReadOnlySpan<Entity> Spawned
        {
            get
            {
                var changes = Changes();
                return EntitiesAt(changes.spawned, changes.spawned_count, Scene.Buffers.Spawned);
            }
        }

        public ReadOnlySpan<Entity> Changed
        {
            get
            {
                var changes = Changes();
                return EntitiesAt(changes.changed, changes.changed_count, Scene.Buffers.Changed);
            }
        }

        public ReadOnlySpan<Despawned> Despawned
        {
            get
            {
                var (list, changes) = (Scene.Buffers.Despawned, Changes());
                if (!list.Begin(Scene.Handle, changes.despawned_count)) return list.Span;
                for (var at = 0; at < changes.despawned_count; ++at)
                    list.Items[at] = new Despawned(new EntityId(changes.despawned[at].id),
                        Scene.Schema.Kinds[(int)changes.despawned[at].kind]);
                return list.Span;
            }
        }

        /// <summary>Each is in one frame only. With rollback, a later frame confirms or cancels it.</summary>
        public ReadOnlySpan<GameEvent> Events => EventsIn(TACTUS_SHOWN, _frame.event_count);
        public ReadOnlySpan<GameEvent> ConfirmedEvents => EventsIn(TACTUS_CONFIRMED, _frame.confirmed_event_count);
        public ReadOnlySpan<GameEvent> CancelledEvents => EventsIn(TACTUS_CANCELLED, _frame.cancelled_event_count);

        /// <summary>Those that a prediction has played for the first time.</summary>
        public ReadOnlySpan<Effect> Effects
        {
            get
            {
                var (list, frame) = (Scene.Buffers.Effects, Live());
                if (!list.Begin(Scene.Handle, frame.effect_count)) return list.Span;
                var effect = new tactus_effect { size = (uint)sizeof(tactus_effect) };
                for (var at = 0u; at < frame.effect_count; ++at)
                {
                    Check(tactus_frame_effect(&frame, at, &effect));
                    var data = new GameEvent(0, list.Keep(effect.data), Scene.Schema);
                    list.Items[at] = new Effect(new Utf8Text(list.Keep(effect.name)), effect.number, data);
                }
                return list.Span;
            }
        }

        /// <summary>What players have said since the last frame, this one too.</summary>
        public ReadOnlySpan<ChatMessage> Chat
        {
            get
            {
                var (list, frame) = (Scene.Buffers.Chat, Live());
                if (!list.Begin(Scene.Handle, frame.chat_count)) return list.Span;
                var chat = new tactus_chat { size = (uint)sizeof(tactus_chat) };
                for (var at = 0u; at < frame.chat_count; ++at)
                {
                    Check(tactus_frame_chat(&frame, at, &chat));
                    list.Items[at] = new ChatMessage(chat, new Utf8Text(list.Keep(chat.text)));
                }
                return list.Span;
            }
        }

        internal static tactus_frame Unfilled => new tactus_frame { size = (uint)sizeof(tactus_frame) };

        private tactus_frame Live()
        {
            Scene.Contents();
            return _frame;
        }

        private tactus_changes Changes()
        {
            var (frame, changes) = (Live(), new tactus_changes { size = (uint)sizeof(tactus_changes) });
            Check(tactus_frame_changes(&frame, &changes));
            return changes;
        }

        private ReadOnlySpan<Entity> EntitiesAt(uint* positions, uint count, ReusedList<Entity> list)
        {
            if (!list.Begin(Scene.Handle, count)) return list.Span;
            for (var at = 0; at < count; ++at) list.Items[at] = new Entity(Scene, positions[at]);
            return list.Span;
        }

        private ReadOnlySpan<GameEvent> EventsIn(int which, uint count)
        {
            var (list, frame) = (Scene.Buffers.Events[which], Live());
            if (!list.Begin(Scene.Handle, count)) return list.Span;
            var one = new tactus_event { size = (uint)sizeof(tactus_event) };
            for (var at = 0u; at < count; ++at)
            {
                Check(tactus_frame_event(&frame, which, at, &one));
                list.Items[at] = new GameEvent(one.tick, list.Keep(one.data), Scene.Schema);
            }
            return list.Span;
        }
    }
}
