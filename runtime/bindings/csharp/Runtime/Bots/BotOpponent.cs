using System.Runtime.InteropServices;

namespace Playprint.Runtime
{
    /// <summary>An opponent in a bot's sight.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct BotOpponent
    {
        /// <summary>Their position, as <see cref="BotPose.X"/>.</summary>
        public double X;

        /// <summary>Their position, as <see cref="BotPose.Y"/>.</summary>
        public double Y;

        /// <summary>Their position, as <see cref="BotPose.Z"/>.</summary>
        public double Z;

        /// <summary>Any number that stays theirs.</summary>
        public long Id;

        /// <summary>An opponent at a position.</summary>
        public BotOpponent(long id, double x, double y, double z = double.NaN)
        {
            X = x;
            Y = y;
            Z = z;
            Id = id;
        }
    }
}
