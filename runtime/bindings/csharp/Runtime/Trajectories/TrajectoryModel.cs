namespace Playprint.Runtime
{
    /// <summary>A model of the paths that players take from a start to a goal.</summary>
    public sealed class TrajectoryModel : ProfileModel<TrajectoryProfile>
    {
        /// <summary>How many points a predicted path has.</summary>
        public const int PathLength = 50;

        /// <summary>Opens a pack. The bytes are copied.</summary>
        /// <exception cref="DamagedDataException">The bytes are no whole pack.</exception>
        /// <exception cref="WrongModelException">The pack is for another job.</exception>
        /// <exception cref="NewerVersionException">A later playprint wrote it.</exception>
        public TrajectoryModel(byte[] pack) : this(OpenHandle(pack, ModelKind.Trajectories)) { }

        internal TrajectoryModel(NativeHandle handle) : base(handle)
        {
            ObjectKinds = ReadNames(NameGroup.ObjectKinds, "kind of object");
            EmptyScene = new PathScene(this);
        }

        /// <summary>The kinds of object that were logged around the strokes.</summary>
        public NameList ObjectKinds { get; }

        /// <summary>For calls that are given none. It never changes.</summary>
        internal PathScene EmptyScene { get; }

        internal override TrajectoryProfile Wrap(NativeHandle profile) =>
            new TrajectoryProfile(this, profile);
    }
}
