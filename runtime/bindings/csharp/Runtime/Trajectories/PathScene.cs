using System;

namespace Playprint.Runtime
{
    /// <summary>
    /// What a player faces as a stroke begins, and what a path must keep to. Keep one and refill
    /// it: like a list, it allocates only to grow, and belongs to one thread.
    /// </summary>
    public sealed class PathScene
    {
        const int ObjectWidth = 4; // Kind, x, y and radius.
        const int DiscWidth = 3; // x, y and radius.

        readonly double[] bounds = new double[4];
        double[] objects = Array.Empty<double>(), forbidden = Array.Empty<double>();
        bool bounded;

        /// <summary>An empty scene, for the profiles of one model.</summary>
        public PathScene(TrajectoryModel model)
        {
            Arguments.NotNull(model, nameof(model));
            Model = model;
            Features = model.Features.NewValues();
        }

        /// <summary>
        /// The context: a value for each of the model's features, at first missing.
        /// </summary>
        public double[] Features { get; }

        internal TrajectoryModel Model { get; }
        internal int ObjectCount { get; private set; }
        internal int ForbiddenCount { get; private set; }
        internal double[] Objects => objects;
        internal double[] Forbidden => forbidden;
        internal double[] Bounds => bounded ? bounds : null;

        /// <summary>Adds an object in view, which the player may steer round or towards.</summary>
        /// <param name="kind">
        /// A slot of <see cref="TrajectoryModel.ObjectKinds"/>. An object of
        /// <see cref="NameList.None"/> is ignored.
        /// </param>
        /// <param name="centre">Where it is.</param>
        /// <param name="radius">Its size, or NaN for that of its kind in training.</param>
        public void AddObject(int kind, PathPosition centre, double radius = double.NaN)
        {
            Arguments.InRange(kind, NameList.None, Model.ObjectKinds.Count - 1, nameof(kind));
            int at = ObjectCount * ObjectWidth;
            Arguments.Reserve(ref objects, at + ObjectWidth);
            objects[at] = kind;
            objects[at + 1] = centre.X;
            objects[at + 2] = centre.Y;
            objects[at + 3] = radius;
            ObjectCount++;
        }

        /// <summary>Adds a disc that a path must never touch.</summary>
        public void Forbid(PathPosition centre, double radius)
        {
            int at = ForbiddenCount * DiscWidth;
            Arguments.Reserve(ref forbidden, at + DiscWidth);
            forbidden[at] = centre.X;
            forbidden[at + 1] = centre.Y;
            forbidden[at + 2] = radius;
            ForbiddenCount++;
        }

        /// <summary>
        /// Keeps paths within a rectangle, given by its least and greatest corners.
        /// </summary>
        public void SetBounds(PathPosition least, PathPosition greatest)
        {
            bounds[0] = least.X;
            bounds[1] = least.Y;
            bounds[2] = greatest.X;
            bounds[3] = greatest.Y;
            bounded = true;
        }

        /// <summary>
        /// Removes the objects, discs and bounds, and makes all features missing.
        /// </summary>
        public void Clear()
        {
            for (int slot = 0; slot < Features.Length; slot++) Features[slot] = double.NaN;
            ObjectCount = ForbiddenCount = 0;
            bounded = false;
        }
    }
}
