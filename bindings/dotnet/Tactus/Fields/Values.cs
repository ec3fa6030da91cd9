using System;

namespace Tactus
{
    // The library writes these in place. No engine's own types have their names.

    public readonly struct Vec2
    {
        public Vec2(double x, double y) => (X, Y) = (x, y);

        public double X { get; }
        public double Y { get; }

        public override string ToString() => FormattableString.Invariant($"({X}, {Y})");
    }

    public readonly struct Vec3
    {
        public Vec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        public double X { get; }
        public double Y { get; }
        public double Z { get; }

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    /// <summary>A unit quaternion.</summary>
    public readonly struct Quat
    {
        public Quat(double x, double y, double z, double w) => (X, Y, Z, W) = (x, y, z, w);

        public static Quat Identity => new Quat(0, 0, 0, 1);

        public double X { get; }
        public double Y { get; }
        public double Z { get; }
        public double W { get; }

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z}, {W})");
    }

    /// <summary>Its default value refers to no entity.</summary>
    public readonly struct EntityId : IEquatable<EntityId>
    {
        private readonly uint _indexPlusOne;

        public EntityId(uint index, uint generation = 0) =>
            (_indexPlusOne, Generation) = (unchecked(index + 1), generation);

        internal EntityId(Native.tactus_id id) : this(id.index, id.generation) { }

        public uint Index => unchecked(_indexPlusOne - 1);
        public uint Generation { get; }
        public bool IsNone => _indexPlusOne == 0;

        internal Native.tactus_id Raw => new Native.tactus_id { index = Index, generation = Generation };

        public static bool operator ==(EntityId left, EntityId right) => left.Equals(right);
        public static bool operator !=(EntityId left, EntityId right) => !left.Equals(right);

        public bool Equals(EntityId other) => Index == other.Index && Generation == other.Generation;
        public override bool Equals(object? obj) => obj is EntityId other && Equals(other);
        public override int GetHashCode() => HashCode.Combine(Index, Generation);
        public override string ToString() => IsNone ? "none" : FormattableString.Invariant($"#{Index}.{Generation}");
    }
}
