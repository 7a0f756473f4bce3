namespace Playprint.Runtime
{
    /// <summary>One life of a bot. It roams until it is given a goal.</summary>
    public sealed unsafe class Bot : NativeObject
    {
        readonly BotModel model;

        internal Bot(BotModel model, NativeHandle handle) : base(handle)
        {
            this.model = model;
        }

        /// <summary>
        /// Whether the last goal has been met. From then on, the bot plays freely.
        /// </summary>
        public bool Arrived
        {
            get { using (var bot = Handle.Use()) return Native.pp_bot_arrived(bot.Pointer) != 0; }
        }

        /// <summary>Sends the bot to a place.</summary>
        public void GoTo(double x, double y) => GoTo(new BotPose(x, y));

        /// <summary>
        /// Sets a goal, in those parts of a pose and those features that are not NaN.
        /// </summary>
        /// <param name="pose">Where to be, or null for anywhere.</param>
        /// <param name="features">A value for each of the model's features, or null.</param>
        public void GoTo(BotPose? pose, double[] features = null)
        {
            Arguments.OneEach(features, model.Features, nameof(features));
            BotPose place = pose.GetValueOrDefault();
            var error = new NativeError();
            using (var bot = Handle.Use())
            fixed (double* wanted = features)
                error.ThrowIfFailed(Native.pp_bot_go_to(
                    bot.Pointer, pose.HasValue ? &place : null, wanted, &error));
        }

        /// <summary>Drops the goal.</summary>
        public void Roam() => GoTo(null);

        /// <summary>Says what to do now, with no opponent in sight.</summary>
        /// <param name="t">The time in seconds. With NaN, a call is one tick of the tracks.</param>
        /// <param name="pose">Where the bot is.</param>
        /// <param name="features">A value for each of the model's features, such as health.</param>
        /// <param name="inputs">
        /// If given, it gets one for each of <see cref="BotModel.Inputs"/>.
        /// </param>
        public BotMotion Act(
            double t, BotPose pose, double[] features = null, double[] inputs = null) =>
            Act(t, pose, features, inputs, null, 0);

        /// <summary>
        /// Says what to do now, with the first <paramref name="opponentCount"/> of
        /// <paramref name="opponents"/> in sight.
        /// </summary>
        public BotMotion Act(
            double t, BotPose pose, double[] features, double[] inputs, BotOpponent[] opponents,
            int opponentCount)
        {
            Arguments.OneEach(features, model.Features, nameof(features));
            Arguments.OneEach(inputs, model.Inputs, nameof(inputs));
            Arguments.InRange(opponentCount, 0, opponents?.Length ?? 0, nameof(opponentCount));
            var error = new NativeError();
            var motion = new BotMotion();
            using (var bot = Handle.Use())
            fixed (double* state = features, pressed = inputs)
            fixed (BotOpponent* seen = opponents)
                error.ThrowIfFailed(Native.pp_bot_act(
                    bot.Pointer, t, &pose, state, seen, opponentCount, &motion, pressed, &error));
            return motion;
        }
    }
}
