using System;

namespace Playprint.Runtime
{
    /// <summary>
    /// The names of the values in an array that a call takes or fills. A flag is 1 or 0, text is
    /// its category's number, and NaN is a value that is missing.
    /// </summary>
    public sealed class FeatureList : NameList
    {
        readonly NameList[] categories;

        internal unsafe FeatureList(IntPtr model, NameGroup group, string noun)
            : base(noun, ReadNames(model, group))
        {
            categories = new NameList[Count];
            for (int slot = 0; slot < Count; slot++)
            {
                var own = new string[Native.pp_model_category_count(model, group, slot)];
                for (int at = 0; at < own.Length; at++)
                    own[at] = Utf8.Read(Native.pp_model_category_name(model, group, slot, at));
                categories[slot] = new NameList("category", own);
            }
        }

        /// <summary>An array to reuse, with a value for each slot. All begin as missing.</summary>
        public double[] NewValues()
        {
            var values = new double[Count];
            for (int slot = 0; slot < Count; slot++) values[slot] = double.NaN;
            return values;
        }

        /// <summary>The texts that a slot is known to hold. A slot of numbers has none.</summary>
        public NameList Categories(int slot)
        {
            Arguments.InRange(slot, 0, Count - 1, nameof(slot));
            return categories[slot];
        }

        /// <summary>
        /// The value that stands for text in a slot. It may be new, or null if missing.
        /// </summary>
        /// <exception cref="ArgumentException">The slot holds numbers.</exception>
        public double Encode(int slot, string text)
        {
            NameList known = TextCategories(slot);
            return text == null ? double.NaN : known.IndexOf(text);
        }

        /// <summary>
        /// The text that a value stands for in a slot, or null if it stands for none.
        /// </summary>
        /// <exception cref="ArgumentException">The slot holds numbers.</exception>
        public string Decode(int slot, double value)
        {
            NameList known = TextCategories(slot);
            return value >= 0 && value < known.Count ? known[(int)value] : null;
        }

        NameList TextCategories(int slot)
        {
            NameList known = Categories(slot);
            if (known.Count > 0) return known;
            throw new ArgumentException($"the {Noun} \"{this[slot]}\" holds numbers, not text");
        }
    }
}
