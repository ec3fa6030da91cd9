using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using static Tactus.Native;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>
    /// One tick of the guess at what the server will make of the player's input. It lasts for one call.
    /// </summary>
    public readonly unsafe struct Prediction
    {
        private readonly IntPtr _handle;
        private readonly tactus_step _step;
        private readonly Predictor? _predictor;

        internal Prediction(IntPtr handle, tactus_step step, Predictor predictor) =>
            (_handle, _step, _predictor, Scene) = (handle, step, predictor, new Scene(step.scene, predictor.Buffers));

        /// <summary>The server's newest, with the edits of the ticks since.</summary>
        public Scene Scene { get; }
        public Entity? OwnEntity => _step.own_entity < 0 ? (Entity?)null : new Entity(Scene, (uint)_step.own_entity);
        public int Player => _step.player;
        public long Tick => _step.tick;
        public double Seconds => _step.seconds;

        public ReadOnlySpan<double> Axes => _predictor?.Axes;
        /// <summary>A bit for each button that is held.</summary>
        public uint Buttons => _step.buttons;
        /// <summary>How often each button went down in this tick.</summary>
        public ReadOnlySpan<byte> Presses => _predictor?.Presses;

        /// <summary>The input as a struct. A button is true if it is held, or went down in this tick.</summary>
        public T Controls<T>() where T : unmanaged, IFields
        {
            T controls = default;
            var shape = StructShape.Of<T>().Matching(Scene.Schema);
            foreach (var axis in shape.Members) axis.SetNumber((byte*)&controls, Axes[(int)axis.Field]);
            foreach (var button in shape.Buttons)
                button.SetNumber((byte*)&controls, Presses[(int)button.Field] + (Buttons >> (int)button.Field & 1));
            return controls;
        }

        /// <summary>The entities that are edited are shown ahead of the rest.</summary>
        public RecordWriter Edit(Entity entity)
        {
            IntPtr writer;
            Check(tactus_prediction_edit(_handle, PositionOf(entity), &writer));
            return new RecordWriter(writer, entity.Kind);
        }

        /// <summary>The same for a move that is a jump.</summary>
        public RecordWriter Teleport(Entity entity)
        {
            Check(tactus_prediction_teleport(_handle, PositionOf(entity)));
            return Edit(entity);
        }

        /// <summary>Give it the id that the server will, so that the server's entity takes its place.</summary>
        public RecordWriter Spawn(SchemaKey kind, EntityId id, int? owner = null)
        {
            IntPtr writer;
            var entry = Scene.Schema.Kinds[kind];
            Check(tactus_prediction_spawn(_handle, (uint)entry.Position, id.Raw, owner ?? -1, &writer));
            return new RecordWriter(writer, entry);
        }

        public RecordWriter Spawn<T>(EntityId id, T entity, int? owner = null) where T : unmanaged, IFields =>
            Spawn(StructShape.Of<T>().Name, id, owner).Set(entity);

        public void Despawn(Entity entity) => Check(tactus_prediction_despawn(_handle, PositionOf(entity)));

        /// <summary>
        /// Puts an effect in one frame, however often its tick is guessed. Its name and number make it the same.
        /// </summary>
        public void Play(string name, long number, ReadOnlySpan<byte> data = default)
        {
            Span<byte> room = stackalloc byte[Utf8.RoomFor(name)];
            Utf8.Encode(name, room);
            fixed (byte* text = room, bytes = data)
                Check(tactus_prediction_play(_handle, text, number, bytes, (nuint)data.Length));
        }

        private uint PositionOf(Entity entity) => entity.Scene.Handle == Scene.Handle ? entity.Position
            : throw new TactusException(TactusError.Stale,
                "a prediction can edit only the entities of its own step's scene");
    }

    /// <summary>
    /// Takes the library's callback to a client's delegate, and what that throws back to the caller of Frame.
    /// </summary>
    internal sealed unsafe class Predictor : IDisposable
    {
        // IL2CPP can call back only a static method, and knows one by the name of its attribute.
        private static readonly tactus_predict s_callback = Call;

        private readonly Action<Prediction> _predict;
        private readonly Client _client;
        private GCHandle _self;
        private ExceptionDispatchInfo? _thrown;

        public Predictor(Action<Prediction> predict, Client client)
        {
            (_predict, _client) = (predict, client);
            _self = GCHandle.Alloc(this);
        }

        public static IntPtr Callback => Marshal.GetFunctionPointerForDelegate(s_callback);
        public void* Context => (void*)GCHandle.ToIntPtr(_self);

        public SceneBuffers Buffers { get; } = new SceneBuffers();
        public double[] Axes { get; } = new double[Client.MaxAxes];
        public byte[] Presses { get; } = new byte[Client.MaxButtons];

        public void Rethrow()
        {
            var thrown = _thrown;
            _thrown = null;
            thrown?.Throw();
        }

        public void Dispose() => _self.Free();

        [MonoPInvokeCallback(typeof(tactus_predict))]
        private static void Call(void* context, tactus_step* step, IntPtr prediction) =>
            ((Predictor)GCHandle.FromIntPtr((IntPtr)context).Target).Run(*step, prediction);

        private void Run(tactus_step step, IntPtr prediction)
        {
            if (_thrown != null) return;
            try
            {
                Buffers.Schema ??= _client.Match?.Schema;
                new ReadOnlySpan<double>(step.axes, Axes.Length).CopyTo(Axes);
                new ReadOnlySpan<byte>(step.presses, Presses.Length).CopyTo(Presses);
                _predict(new Prediction(prediction, step, this));
            }
            catch (Exception error)
            {
                _thrown = ExceptionDispatchInfo.Capture(error);
            }
        }

        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) => Type = type;

            public Type Type { get; }
        }
    }
}
