// NEVER COMPILED AGAINST UNITY. It is compiled and run only against a stand-in for the few engine types that it uses.
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Tactus
{
    /// <summary>Keeps an instance of a prefab for each entity of a match, and moves it in every frame.</summary>
    // Its LateUpdate comes after every Update, where input is set, and before the LateUpdate of a camera.
    [DefaultExecutionOrder(-100)]
    public sealed class TactusWorld : MonoBehaviour
    {
        [Serializable]
        public struct KindPrefab
        {
            public string kind;
            public GameObject prefab;
        }

        [Tooltip("HOST:PORT, to join whenever this is enabled. Leave it empty to call Show from a script of your own.")]
        public string server = "127.0.0.1:7777";
        [Tooltip("An entity whose kind is not here is not drawn.")]
        public List<KindPrefab> prefabs = new List<KindPrefab>();
        [Tooltip("Lays a game of two dimensions on the ground, with its y along Unity's z.")]
        public bool onGround = true;

        private readonly Dictionary<EntityId, GameObject> _instances = new Dictionary<EntityId, GameObject>();
        private FramePacer? _pacer;

        /// <summary>After the instances have moved. Read events and fields here.</summary>
        public event Action<Frame>? FrameShown;

        public Client? Client { get; private set; }

        public GameObject? InstanceOf(EntityId id) => _instances.GetValueOrDefault(id);

        /// <summary>
        /// Shows this client's match, or none. The component disposes of the client when it is done with it.
        /// </summary>
        public void Show(Client? client)
        {
            if (client == Client) return;
            Client?.Dispose();
            _pacer?.Dispose();
            foreach (var instance in _instances.Values) Destroy(instance);
            _instances.Clear();
            (Client, _pacer) = (client, client != null ? FramePacer.ForEngine() : null);
        }

        private void OnEnable()
        {
            if (Client != null || string.IsNullOrEmpty(server)) return;
            Show(new Client(new ClientOptions { Server = server, NetworkThread = true }));
        }

        // The editor calls this before it reloads scripts, too.
        private void OnDisable() => Show(null);

        private void LateUpdate()
        {
            if (Client == null || _pacer == null) return;
            var frame = Client.Frame(_pacer.Begin());
            _pacer.End(Library.Now);
            foreach (var gone in frame.Despawned)
            {
                if (_instances.Remove(gone.Id, out var instance)) Destroy(instance);
            }
            foreach (var entity in frame.Spawned)
            {
                foreach (var one in prefabs)
                {
                    if (one.kind == entity.Kind.Name && one.prefab != null && !_instances.ContainsKey(entity.Id))
                        _instances[entity.Id] = Instantiate(one.prefab, transform);
                }
            }
            // A child that has not changed still moves with its parent.
            foreach (var entity in frame.Scene.Entities)
            {
                if (_instances.TryGetValue(entity.Id, out var instance) && instance != null)
                    Place(entity, instance.transform);
            }
            FrameShown?.Invoke(frame);
        }

        // By the kind's first vector, or else by its numbers called x, y and z.
        private void Place(Entity entity, Transform placed)
        {
            var (at, turn) = entity.World;
            var dimensions = FirstVector(entity.Kind)?.Extent ?? (entity.Kind.Find("z") != null ? 3 : 2);
            if (FirstVector(entity.Kind) == null)
                at = new Vec3(NumberOf(entity, "x"), NumberOf(entity, "y"), NumberOf(entity, "z"));
            // Swapping two axes is a reflection, which reverses a turn.
            if (dimensions == 2 && onGround)
                (at, turn) = (new Vec3(at.X, at.Z, at.Y), new Quat(-turn.X, -turn.Z, -turn.Y, turn.W));
            placed.localPosition = new Vector3((float)at.X, (float)at.Y, (float)at.Z);
            placed.localRotation = new Quaternion((float)turn.X, (float)turn.Y, (float)turn.Z, (float)turn.W);
        }

        private static SchemaEntry? FirstVector(SchemaEntry kind)
        {
            for (var position = 0; position < kind.Children.Count; ++position)
            {
                if (kind[position].Type == FieldType.Vector) return kind[position];
            }
            return null;
        }

        private static double NumberOf(Entity entity, string field) =>
            entity.Kind.Find(field)?.Type is FieldType.Scalar or FieldType.Real or FieldType.Integer
                ? entity.Fields.Number(field) : 0;
    }
}
