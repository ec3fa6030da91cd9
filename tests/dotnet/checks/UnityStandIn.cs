// The few types of Unity's that the component uses, as its scripting reference describes them. None of this is Unity's.
#pragma warning disable CA1051, CA1707, CA1710, CA1716, CA1720, CA1822, CA1852
namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
    }

    public class Object
    {
        public bool IsDestroyed { get; private set; }

        public static void Destroy(Object obj) => obj.IsDestroyed = true;
        public static T Instantiate<T>(T original, Transform parent) where T : Object, new() => new T();
    }

    public class Transform : Object
    {
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; }
    }

    public class GameObject : Object
    {
        public Transform transform { get; } = new Transform();
    }

    public class MonoBehaviour : Object
    {
        public Transform transform { get; } = new Transform();
    }

    [System.AttributeUsage(System.AttributeTargets.Class)]
    public class DefaultExecutionOrder : System.Attribute
    {
        public DefaultExecutionOrder(int order) { }
    }

    [System.AttributeUsage(System.AttributeTargets.Field)]
    public class TooltipAttribute : System.Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }
}
