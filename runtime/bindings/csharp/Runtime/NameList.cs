using System;
using System.Collections;
using System.Collections.Generic;

namespace Playprint.Runtime
{
    /// <summary>Names of a model, such as its actions. A name's index is its slot.</summary>
    public class NameList : IReadOnlyList<string>
    {
        /// <summary>The slot of a name that the model does not know.</summary>
        public const int None = -1;

        const int NamesInMessage = 12; // Enough to spot a misspelling, and still one line of a log.

        readonly string[] names;
        readonly Dictionary<string, int> slots;

        internal NameList(string noun, string[] names)
        {
            Noun = noun;
            this.names = names;
            slots = new Dictionary<string, int>(names.Length, StringComparer.Ordinal);
            for (int slot = names.Length - 1; slot >= 0; slot--) slots[names[slot]] = slot;
        }

        /// <summary>How many names there are.</summary>
        public int Count => names.Length;

        internal string Noun { get; }

        /// <summary>The name of a slot.</summary>
        public string this[int slot]
        {
            get
            {
                Arguments.InRange(slot, 0, Count - 1, nameof(slot));
                return names[slot];
            }
        }

        /// <summary>The slot of a name, or <see cref="None"/>.</summary>
        public int IndexOf(string name) =>
            name != null && slots.TryGetValue(name, out int slot) ? slot : None;

        /// <summary>The slot of a name that must be known.</summary>
        /// <exception cref="ArgumentException">
        /// It is not. The message lists those that are.
        /// </exception>
        public int Slot(string name)
        {
            Arguments.NotNull(name, nameof(name));
            int slot = IndexOf(name);
            if (slot != None) return slot;
            throw new ArgumentException($"the pack has no {Noun} \"{name}\"; it has {Listing()}");
        }

        /// <summary>The names, in the order of their slots.</summary>
        public IEnumerator<string> GetEnumerator() => ((IEnumerable<string>)names).GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        internal int SlotOrNone(string name) => name == null ? None : Slot(name);

        /// <summary>The only one needs no name.</summary>
        internal int SlotOrOnly(string name)
        {
            if (name != null) return Slot(name);
            if (Count > 1) throw new ArgumentException($"name a {Noun}; the pack has {Listing()}");
            return Count == 1 ? 0 : None;
        }

        internal static NameList Read(IntPtr model, NameGroup group, string noun) =>
            new NameList(noun, ReadNames(model, group));

        internal static unsafe string[] ReadNames(IntPtr model, NameGroup group)
        {
            var found = new string[Native.pp_model_count(model, group)];
            for (int slot = 0; slot < found.Length; slot++)
                found[slot] = Utf8.Read(Native.pp_model_name(model, group, slot));
            return found;
        }

        string Listing()
        {
            if (Count == 0) return "none";
            int shown = Math.Min(Count, NamesInMessage);
            string rest = shown < Count ? $" and {Count - shown} more" : "";
            return "\"" + string.Join("\", \"", names, 0, shown) + "\"" + rest;
        }
    }
}
