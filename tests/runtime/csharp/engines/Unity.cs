// The signatures of Unity that the package uses, so that its code for Unity can be compiled.

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
        public static implicit operator Vector2(Vector3 v) => new Vector2(v.x, v.y);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public class RequireComponent : System.Attribute
    {
        public RequireComponent(System.Type component) { }
    }

    public class MonoBehaviour
    {
        public T GetComponent<T>() => default(T);
    }

    public abstract class LineRenderer
    {
        public int positionCount;
        public abstract void SetPosition(int index, Vector3 position);
    }

    public abstract class Camera
    {
        public static Camera main;
        public abstract Vector3 ScreenToWorldPoint(Vector3 position);
    }

    public static class Input
    {
        public static Vector3 mousePosition;
        public static bool GetMouseButton(int button) => false;
    }

    public class TextAsset { public byte[] bytes; }

    public static class Time { public static double unscaledTimeAsDouble; }

    public static class Application { public static string persistentDataPath; }
}
