namespace Playprint.Runtime
{
    /// <summary>A model of which option each player chooses.</summary>
    public sealed class DecisionModel : ProfileModel<DecisionProfile>
    {
        /// <summary>Opens a pack. The bytes are copied.</summary>
        /// <exception cref="DamagedDataException">The bytes are no whole pack.</exception>
        /// <exception cref="WrongModelException">The pack is for another job.</exception>
        /// <exception cref="NewerVersionException">A later playprint wrote it.</exception>
        public DecisionModel(byte[] pack) : this(OpenHandle(pack, ModelKind.Decisions)) { }

        internal DecisionModel(NativeHandle handle) : base(handle)
        {
            Actions = ReadNames(NameGroup.Actions, "action");
            OptionFeatures = ReadFeatures(NameGroup.OptionFeatures, "option feature");
        }

        /// <summary>The actions that were logged.</summary>
        public NameList Actions { get; }

        /// <summary>The values that each option of a decision has.</summary>
        public FeatureList OptionFeatures { get; }

        internal override DecisionProfile Wrap(NativeHandle profile) =>
            new DecisionProfile(this, profile);
    }
}
