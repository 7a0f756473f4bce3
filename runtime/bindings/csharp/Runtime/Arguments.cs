using System;

namespace Playprint.Runtime
{
    /// <summary>
    /// What the runtime cannot check, as it sees only pointers, and shared defaults.
    /// </summary>
    internal static class Arguments
    {
        public static void NotNull(object value, string name)
        {
            if (value == null) throw new ArgumentNullException(name);
        }

        /// <summary>An array with exactly one value for each slot. It may be null.</summary>
        public static void OneEach(double[] values, NameList names, string name)
        {
            if (values == null || values.Length == names.Count) return;
            throw new ArgumentException(
                $"the array's length is {values.Length}, and must be {names.Count}: " +
                $"a value for each {names.Noun}", name);
        }

        /// <summary>An array that may be longer than needed, or null.</summary>
        public static void AtLeast(Array values, int needed, string name)
        {
            if (values == null || values.Length >= needed) return;
            throw new ArgumentException(
                $"the array's length is {values.Length}, and must be at least {needed}", name);
        }

        public static void InRange(int value, int least, int most, string name)
        {
            if (value >= least && value <= most) return;
            throw new ArgumentOutOfRangeException(
                name, most < least ? $"it is {value}, and there are none to choose from"
                                   : $"it is {value}, and must be from {least} to {most}");
        }

        /// <summary>Another model has other slots, and so arrays of other lengths.</summary>
        public static void SameModel(Model found, Model wanted, string name)
        {
            if (found != wanted) throw new ArgumentException("it was made for another model", name);
        }

        /// <summary>With one fixed default, all bots would play alike.</summary>
        public static ulong SeedOrRandom(ulong? seed) =>
            seed ?? BitConverter.ToUInt64(Guid.NewGuid().ToByteArray(), 0);

        /// <summary>
        /// Lengthens a buffer as a list does, so that it soon stops making garbage.
        /// </summary>
        public static void Reserve<T>(ref T[] buffer, int needed)
        {
            if (buffer.Length < needed)
                Array.Resize(ref buffer, Math.Max(needed, 2 * buffer.Length));
        }
    }
}
