using System.Runtime.InteropServices;

namespace Playprint.Runtime
{
    /// <summary>
    /// Where a bot is, in the axes and the yaw of the logged tracks. What they did not have is
    /// ignored.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct BotPose
    {
        /// <summary>The position along the ground's first axis.</summary>
        public double X;

        /// <summary>The position along the ground's second axis.</summary>
        public double Y;

        /// <summary>The height.</summary>
        public double Z;

        /// <summary>The heading of the view, in degrees.</summary>
        public double Yaw;

        /// <summary>The tilt of the view, in degrees.</summary>
        public double Pitch;

        /// <summary>A pose. The parts that are left out are missing.</summary>
        public BotPose(
            double x, double y, double z = double.NaN, double yaw = double.NaN,
            double pitch = double.NaN)
        {
            X = x;
            Y = y;
            Z = z;
            Yaw = yaw;
            Pitch = pitch;
        }
    }
}
