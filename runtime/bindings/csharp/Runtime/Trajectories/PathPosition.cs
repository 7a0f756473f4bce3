using System.Runtime.InteropServices;

namespace Playprint.Runtime
{
    /// <summary>A position in the plane. Unity's and Godot's Vector2 convert to it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct PathPosition
    {
        /// <summary>The x coordinate, in the units of the logged strokes.</summary>
        public double X;

        /// <summary>The y coordinate, in the units of the logged strokes.</summary>
        public double Y;

        /// <summary>A position from its coordinates.</summary>
        public PathPosition(double x, double y)
        {
            X = x;
            Y = y;
        }

#if UNITY_5_3_OR_NEWER
        /// <summary>The position of a vector.</summary>
        public static implicit operator PathPosition(UnityEngine.Vector2 vector) =>
            new PathPosition(vector.x, vector.y);

        /// <summary>The position, rounded to a vector.</summary>
        public UnityEngine.Vector2 ToVector2() => new UnityEngine.Vector2((float)X, (float)Y);
#elif GODOT && NET
        /// <summary>The position of a vector.</summary>
        public static implicit operator PathPosition(Godot.Vector2 vector) =>
            new PathPosition(vector.X, vector.Y);

        /// <summary>The position, rounded to a vector.</summary>
        public Godot.Vector2 ToVector2() => new Godot.Vector2((float)X, (float)Y);
#endif
    }
}
