namespace Playprint.Runtime
{
    /// <summary>A model of which strategy to play against which opponent.</summary>
    public sealed class StrategyModel : ProfileModel<StrategyProfile>
    {
        /// <summary>Opens a pack. The bytes are copied.</summary>
        /// <exception cref="DamagedDataException">The bytes are no whole pack.</exception>
        /// <exception cref="WrongModelException">The pack is for another job.</exception>
        /// <exception cref="NewerVersionException">A later playprint wrote it.</exception>
        public StrategyModel(byte[] pack) : this(OpenHandle(pack, ModelKind.Strategy)) { }

        internal StrategyModel(NativeHandle handle) : base(handle)
        {
            Maps = ReadNames(NameGroup.Maps, "map");
            Parameters = ReadFeatures(NameGroup.Outputs, "parameter");
            Styles = ReadNames(NameGroup.Styles, "style");
            Phases = ReadNames(NameGroup.Phases, "phase");
        }

        /// <summary>The maps that were played.</summary>
        public NameList Maps { get; }

        /// <summary>The values that make up a strategy.</summary>
        public FeatureList Parameters { get; }

        /// <summary>The styles that an opponent may be found to have.</summary>
        public NameList Styles { get; }

        /// <summary>The phases of a match, if they were logged.</summary>
        public NameList Phases { get; }

        internal override StrategyProfile Wrap(NativeHandle profile) =>
            new StrategyProfile(this, profile);
    }
}
