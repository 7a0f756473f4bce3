namespace Playprint.Runtime
{
    /// <summary>One game of the AI against a player. Unless finished, it teaches nothing.</summary>
    public sealed unsafe class StrategyMatch : NativeObject
    {
        readonly StrategyModel model;

        internal StrategyMatch(StrategyModel model, NativeHandle handle) : base(handle)
        {
            this.model = model;
        }

        /// <summary>The AI's probability of winning as the game stands; NaN if not known.</summary>
        public double WinProbability
        {
            get
            {
                using (var match = Handle.Use())
                    return Native.pp_match_win_probability(match.Pointer);
            }
        }

        /// <summary>
        /// The opponent's style so far: a slot of <see cref="StrategyModel.Styles"/>, or
        /// <see cref="NameList.None"/>.
        /// </summary>
        public int Style
        {
            get { using (var match = Handle.Use()) return Native.pp_match_style(match.Pointer); }
        }

        /// <summary>
        /// Takes in the game's state, and gives the strategy to play from now on.
        /// </summary>
        /// <param name="t">The time, in seconds.</param>
        /// <param name="own">The AI's value of each feature. NaN keeps the last one.</param>
        /// <param name="theirs">The opponent's, or null for a model of one-sided matches.</param>
        /// <param name="strategy">Gets each of <see cref="StrategyModel.Parameters"/>.</param>
        /// <param name="phase">
        /// A slot of <see cref="StrategyModel.Phases"/>, if there are any.
        /// </param>
        public void Observe(
            double t, double[] own, double[] theirs, double[] strategy, int phase = NameList.None)
        {
            Arguments.NotNull(own, nameof(own));
            Arguments.NotNull(strategy, nameof(strategy));
            Arguments.OneEach(own, model.Features, nameof(own));
            Arguments.OneEach(theirs, model.Features, nameof(theirs));
            Arguments.OneEach(strategy, model.Parameters, nameof(strategy));
            var error = new NativeError();
            using (var match = Handle.Use())
            fixed (double* ours = own, others = theirs, answer = strategy)
                error.ThrowIfFailed(
                    Native.pp_match_observe(match.Pointer, t, phase, ours, others, answer, &error));
        }

        /// <summary>Ends the game. The opponent's profile learns from it.</summary>
        /// <param name="outcome">The AI's: 1 for a win, 0 for a loss, 0.5 for a draw.</param>
        public void Finish(double outcome)
        {
            var error = new NativeError();
            using (var match = Handle.Use())
                error.ThrowIfFailed(Native.pp_match_finish(match.Pointer, outcome, &error));
        }
    }
}
