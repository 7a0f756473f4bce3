namespace Playprint.Runtime
{
    /// <summary>Plays one episode as a player would.</summary>
    public sealed unsafe class DecisionGhost : NativeObject
    {
        readonly DecisionModel model;

        internal DecisionGhost(DecisionModel model, NativeHandle handle) : base(handle)
        {
            this.model = model;
        }

        /// <summary>Chooses an option, and takes it that it is played.</summary>
        /// <param name="decision">The state and the options.</param>
        /// <param name="weights">A factor on each option's odds; 0 forbids it.</param>
        /// <returns>The option's index in the decision.</returns>
        public int Act(Decision decision, double[] weights = null)
        {
            Decision.Check(decision, model);
            Arguments.AtLeast(weights, decision.OptionCount, nameof(weights));
            var error = new NativeError();
            int chosen;
            using (var ghost = Handle.Use())
            fixed (int* actions = decision.Actions)
            fixed (double* state = decision.Features, options = decision.OptionFeatures)
            fixed (double* factors = weights)
            {
                NativeDecision asked = decision.Pinned(state, actions, options);
                error.ThrowIfFailed(
                    Native.pp_ghost_act(ghost.Pointer, &asked, factors, &chosen, &error));
            }
            return chosen;
        }
    }
}
