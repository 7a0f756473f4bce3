using System;

namespace Playprint.Runtime
{
    /// <summary>
    /// A state, and the options that are legal in it. Keep one and refill it: like a list, it
    /// allocates only to grow, and belongs to one thread.
    /// </summary>
    public sealed class Decision
    {
        int[] actions = Array.Empty<int>();
        double[] optionFeatures = Array.Empty<double>();

        /// <summary>A decision without options, for the profiles and ghosts of one model.</summary>
        public Decision(DecisionModel model)
        {
            Arguments.NotNull(model, nameof(model));
            Model = model;
            Features = model.Features.NewValues();
        }

        /// <summary>
        /// The state: a value for each of the model's features, at first missing.
        /// </summary>
        public double[] Features { get; }

        /// <summary>How many options have been added.</summary>
        public int OptionCount { get; private set; }

        internal DecisionModel Model { get; }
        internal int[] Actions => actions;
        internal double[] OptionFeatures => optionFeatures;

        /// <summary>Adds an option.</summary>
        /// <param name="action">
        /// A slot of <see cref="DecisionModel.Actions"/>, or <see cref="NameList.None"/> for an
        /// action that was never logged.
        /// </param>
        /// <param name="features">
        /// A value for each of <see cref="DecisionModel.OptionFeatures"/>, which is copied. Without
        /// them, all are missing.
        /// </param>
        /// <returns>The option's index, by which calls take and give it.</returns>
        public int AddOption(int action, double[] features = null)
        {
            Arguments.InRange(action, NameList.None, Model.Actions.Count - 1, nameof(action));
            Arguments.OneEach(features, Model.OptionFeatures, nameof(features));
            int width = Model.OptionFeatures.Count, first = OptionCount * width;
            Arguments.Reserve(ref actions, OptionCount + 1);
            Arguments.Reserve(ref optionFeatures, first + width);
            actions[OptionCount] = action;
            for (int slot = 0; slot < width; slot++)
                optionFeatures[first + slot] = features == null ? double.NaN : features[slot];
            return OptionCount++;
        }

        /// <summary>The action that an option was added with.</summary>
        public int ActionOf(int option)
        {
            Arguments.InRange(option, 0, OptionCount - 1, nameof(option));
            return actions[option];
        }

        /// <summary>Removes the options, and makes all features missing.</summary>
        public void Clear()
        {
            for (int slot = 0; slot < Features.Length; slot++) Features[slot] = double.NaN;
            OptionCount = 0;
        }

        internal static void Check(Decision decision, DecisionModel model)
        {
            Arguments.NotNull(decision, nameof(decision));
            Arguments.SameModel(decision.Model, model, nameof(decision));
        }

        /// <summary>The caller pins the three arrays, for as long as its call takes.</summary>
        internal unsafe NativeDecision Pinned(double* state, int* slots, double* options) =>
            new NativeDecision
            {
                Features = state, Actions = slots, OptionFeatures = options,
                OptionCount = OptionCount
            };
    }
}
