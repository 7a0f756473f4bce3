namespace Playprint.Runtime
{
    /// <summary>How one player draws strokes.</summary>
    public sealed unsafe class TrajectoryProfile : Profile
    {
        readonly TrajectoryModel model;

        internal TrajectoryProfile(TrajectoryModel model, NativeHandle handle) : base(handle)
        {
            this.model = model;
        }

        /// <summary>The player's likeliest path.</summary>
        /// <param name="start">Where it begins.</param>
        /// <param name="goal">Where it ends.</param>
        /// <param name="path">Gets <see cref="TrajectoryModel.PathLength"/> points.</param>
        /// <param name="scene">The context, objects and demands, if there are any.</param>
        /// <exception cref="NoPathException">
        /// No path meets the scene's demands. Finding that out can take tens of milliseconds.
        /// </exception>
        public void Predict(
            PathPosition start, PathPosition goal, PathPoint[] path, PathScene scene = null)
        {
            var error = new NativeError();
            error.ThrowIfFailed(Draw(start, goal, null, path, scene, &error));
        }

        /// <summary>
        /// As <see cref="Predict"/>, but varied as the player varies. A seed gives the same path
        /// on every platform.
        /// </summary>
        public void Sample(
            PathPosition start, PathPosition goal, ulong seed, PathPoint[] path,
            PathScene scene = null)
        {
            var error = new NativeError();
            error.ThrowIfFailed(Draw(start, goal, seed, path, scene, &error));
        }

        /// <summary>As <see cref="Predict"/>, but false if no path meets the demands.</summary>
        public bool TryPredict(
            PathPosition start, PathPosition goal, PathPoint[] path, PathScene scene) =>
            TryDraw(start, goal, null, path, scene);

        /// <summary>As <see cref="Sample"/>, but false if no path meets the demands.</summary>
        public bool TrySample(
            PathPosition start, PathPosition goal, ulong seed, PathPoint[] path, PathScene scene) =>
            TryDraw(start, goal, seed, path, scene);

        /// <summary>Learns a stroke that the player has drawn.</summary>
        /// <param name="points">Its points, in order.</param>
        /// <param name="count">How many of the array's points belong to it.</param>
        /// <param name="scene">What the player faced as it began.</param>
        /// <returns>False if it shows nothing, as when it ends where it began.</returns>
        public bool Learn(PathPoint[] points, int count, PathScene scene = null)
        {
            Arguments.NotNull(points, nameof(points));
            Arguments.InRange(count, 0, points.Length, nameof(count));
            scene = Checked(scene);
            var error = new NativeError();
            byte learned = 0;
            using (var profile = Handle.Use())
            fixed (PathPoint* stroke = points)
            fixed (double* features = scene.Features, objects = scene.Objects)
            {
                var faced = new NativeScene
                {
                    Features = features, Objects = objects, ObjectCount = scene.ObjectCount
                };
                error.ThrowIfFailed(Native.pp_stroke_learn(
                    profile.Pointer, stroke, count, &faced, &learned, &error));
            }
            return learned != 0;
        }

        bool TryDraw(
            PathPosition start, PathPosition goal, ulong? seed, PathPoint[] path, PathScene scene)
        {
            var error = new NativeError();
            Status status = Draw(start, goal, seed, path, scene, &error);
            if (status == Status.NoPath) return false;
            error.ThrowIfFailed(status);
            return true;
        }

        Status Draw(
            PathPosition start, PathPosition goal, ulong? seed, PathPoint[] path, PathScene scene,
            NativeError* error)
        {
            Arguments.NotNull(path, nameof(path));
            Arguments.AtLeast(path, TrajectoryModel.PathLength, nameof(path));
            scene = Checked(scene);
            PathPosition* ends = stackalloc PathPosition[2];
            ends[0] = start;
            ends[1] = goal;
            using (var profile = Handle.Use())
            fixed (PathPoint* points = path)
            fixed (double* features = scene.Features, objects = scene.Objects)
            fixed (double* forbidden = scene.Forbidden, bounds = scene.Bounds)
            {
                var faced = new NativeScene
                {
                    Features = features, Objects = objects, ObjectCount = scene.ObjectCount,
                    Forbidden = forbidden, ForbiddenCount = scene.ForbiddenCount, Bounds = bounds
                };
                if (seed == null)
                    return Native.pp_path_predict(profile.Pointer, ends, &faced, points, error);
                return Native.pp_path_sample(
                    profile.Pointer, ends, &faced, seed.Value, points, error);
            }
        }

        PathScene Checked(PathScene scene)
        {
            if (scene == null) return model.EmptyScene;
            Arguments.SameModel(scene.Model, model, nameof(scene));
            return scene;
        }
    }
}
