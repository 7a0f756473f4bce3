using System.Runtime.InteropServices;

namespace Playprint.Runtime
{
    /// <summary>The motion that a bot wants.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct BotMotion
    {
        /// <summary>The velocity along x, in the tracks' units a second.</summary>
        public double VelocityX;

        /// <summary>The velocity along y, in the tracks' units a second.</summary>
        public double VelocityY;

        /// <summary>The velocity along z, in the tracks' units a second.</summary>
        public double VelocityZ;

        /// <summary>The change of yaw, in degrees a second.</summary>
        public double YawRate;

        /// <summary>The change of pitch, in degrees a second.</summary>
        public double PitchRate;
    }
}
