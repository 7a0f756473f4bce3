using System.Runtime.InteropServices;

namespace Playprint.Runtime
{
    /// <summary>One point of a stroke or a path.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct PathPoint
    {
        /// <summary>The time, in seconds.</summary>
        public double T;

        /// <summary>The x coordinate, in the units of the logged strokes.</summary>
        public double X;

        /// <summary>The y coordinate, in the units of the logged strokes.</summary>
        public double Y;

        /// <summary>A point at a time.</summary>
        public PathPoint(double t, double x, double y)
        {
            T = t;
            X = x;
            Y = y;
        }

        /// <summary>The point without its time.</summary>
        public PathPosition Position => new PathPosition(X, Y);
    }
}
