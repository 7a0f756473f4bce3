namespace Playprint.Runtime
{
    /// <summary>Follows one player, a sample at a time.</summary>
    public sealed unsafe class ActivityWatch : NativeObject
    {
        readonly ActivityModel model;

        internal ActivityWatch(ActivityModel model, NativeHandle handle) : base(handle)
        {
            this.model = model;
        }

        /// <summary>Takes in one sample, and says what is going on now.</summary>
        /// <param name="t">The time, in seconds.</param>
        /// <param name="features">
        /// For each of the model's features, a channel's value, or 1 or 0 as a fluent holds or not.
        /// </param>
        /// <param name="probabilities">If given, it gets one for each label.</param>
        /// <returns>A slot of <see cref="ActivityModel.Labels"/>.</returns>
        public int Observe(double t, double[] features, double[] probabilities = null)
        {
            Arguments.NotNull(features, nameof(features));
            Arguments.OneEach(features, model.Features, nameof(features));
            Arguments.OneEach(probabilities, model.Labels, nameof(probabilities));
            var error = new NativeError();
            int label;
            using (var watch = Handle.Use())
            fixed (double* sample = features, answer = probabilities)
                error.ThrowIfFailed(
                    Native.pp_watch_observe(watch.Pointer, t, sample, &label, answer, &error));
            return label;
        }
    }
}
