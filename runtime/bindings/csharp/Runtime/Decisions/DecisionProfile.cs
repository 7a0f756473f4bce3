using System;

namespace Playprint.Runtime
{
    /// <summary>How one player decides, and what they have done in the current episode.</summary>
    public sealed unsafe class DecisionProfile : Profile
    {
        readonly DecisionModel model;

        internal DecisionProfile(DecisionModel model, NativeHandle handle) : base(handle)
        {
            this.model = model;
        }

        /// <summary>How likely the player is to take each option. Nothing is learned.</summary>
        /// <param name="decision">The state and the options.</param>
        /// <param name="probabilities">Gets one for each option. It may be longer.</param>
        public void Predict(Decision decision, double[] probabilities)
        {
            Decision.Check(decision, model);
            Arguments.NotNull(probabilities, nameof(probabilities));
            Arguments.AtLeast(probabilities, decision.OptionCount, nameof(probabilities));
            var error = new NativeError();
            using (var profile = Handle.Use())
            fixed (int* actions = decision.Actions)
            fixed (double* state = decision.Features, options = decision.OptionFeatures)
            fixed (double* answer = probabilities)
            {
                NativeDecision asked = decision.Pinned(state, actions, options);
                error.ThrowIfFailed(
                    Native.pp_decision_predict(profile.Pointer, &asked, answer, &error));
            }
        }

        /// <summary>Learns what the player chose, and adds it to the episode's history.</summary>
        /// <param name="decision">The state and the options.</param>
        /// <param name="chosen">The option's index in the decision, not its action's slot.</param>
        public void Learn(Decision decision, int chosen)
        {
            Decision.Check(decision, model);
            Arguments.InRange(chosen, 0, decision.OptionCount - 1, nameof(chosen));
            var error = new NativeError();
            using (var profile = Handle.Use())
            fixed (int* actions = decision.Actions)
            fixed (double* state = decision.Features, options = decision.OptionFeatures)
            {
                NativeDecision made = decision.Pinned(state, actions, options);
                error.ThrowIfFailed(
                    Native.pp_decision_learn(profile.Pointer, &made, chosen, &error));
            }
        }

        /// <summary>Begins a new episode, whose history is empty. What was learned stays.</summary>
        public void BeginEpisode()
        {
            var error = new NativeError();
            using (var profile = Handle.Use())
                error.ThrowIfFailed(Native.pp_episode_begin(profile.Pointer, &error));
        }

        /// <summary>A ghost that plays as this player does now.</summary>
        /// <param name="temperature">
        /// At 1 it varies as the player does, and at 0 only to leave a loop.
        /// </param>
        /// <param name="seed">
        /// Fixes its random choices. Without one, each ghost has its own.
        /// </param>
        public DecisionGhost Spawn(double temperature = 1, ulong? seed = null)
        {
            var error = new NativeError();
            IntPtr made;
            using (var profile = Handle.Use())
            {
                error.ThrowIfFailed(Native.pp_ghost_create(
                    profile.Pointer, temperature, Arguments.SeedOrRandom(seed), &made, &error));
                var ghost = new NativeHandle(HandleKind.Ghost, made, model.Handle);
                return new DecisionGhost(model, ghost);
            }
        }
    }
}
