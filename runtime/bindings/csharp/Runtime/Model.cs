using System;

namespace Playprint.Runtime
{
    /// <summary>A fitted model, opened from a pack that <c>playprint pack</c> wrote.</summary>
    public abstract unsafe class Model : NativeObject
    {
        internal Model(NativeHandle handle) : base(handle)
        {
            using (var model = Handle.Use())
            {
                Notice = Utf8.Read(Native.pp_model_notice(model.Pointer));
                Players = NameList.Read(model.Pointer, NameGroup.Players, "player");
                Features = new FeatureList(model.Pointer, NameGroup.Features, "feature");
            }
        }

        /// <summary>The version of playprint that the native library came with.</summary>
        public static string RuntimeVersion => Utf8.Read(Native.pp_version());

        /// <summary>A few sentences on what recorded play the pack holds.</summary>
        public string Notice { get; }

        /// <summary>The players who were packed.</summary>
        public NameList Players { get; }

        /// <summary>The context, state, channels, fluents or conditions of a call.</summary>
        public FeatureList Features { get; }

        /// <summary>Opens a pack of any job, as that job's class. The bytes are copied.</summary>
        /// <exception cref="DamagedDataException">The bytes are no whole pack.</exception>
        /// <exception cref="NewerVersionException">A later playprint wrote them.</exception>
        public static Model Open(byte[] pack)
        {
            NativeHandle handle = OpenHandle(pack);
            switch (KindOf(handle))
            {
                case ModelKind.Trajectories: return new TrajectoryModel(handle);
                case ModelKind.Decisions: return new DecisionModel(handle);
                case ModelKind.Activities: return new ActivityModel(handle);
                case ModelKind.Bots: return new BotModel(handle);
                case ModelKind.Strategy: return new StrategyModel(handle);
            }
            handle.Dispose();
            throw new NewerVersionException("the pack is for a job that this binding lacks");
        }

        internal static NativeHandle OpenHandle(byte[] pack, ModelKind wanted)
        {
            NativeHandle handle = OpenHandle(pack);
            ModelKind found = KindOf(handle);
            if (found == wanted) return handle;
            handle.Dispose();
            throw new WrongModelException(
                $"the pack is a model of {found}, not of {wanted}".ToLowerInvariant());
        }

        internal NameList ReadNames(NameGroup group, string noun)
        {
            using (var model = Handle.Use()) return NameList.Read(model.Pointer, group, noun);
        }

        internal FeatureList ReadFeatures(NameGroup group, string noun)
        {
            using (var model = Handle.Use()) return new FeatureList(model.Pointer, group, noun);
        }

        static ModelKind KindOf(NativeHandle handle)
        {
            using (var model = handle.Use()) return Native.pp_model_kind(model.Pointer);
        }

        static NativeHandle OpenHandle(byte[] pack)
        {
            Arguments.NotNull(pack, nameof(pack));
            var error = new NativeError();
            IntPtr made;
            try
            {
                fixed (byte* bytes = pack)
                    error.ThrowIfFailed(Native.pp_model_open(
                        bytes, (UIntPtr)pack.Length, IntPtr.Zero, &made, &error));
            }
            catch (DllNotFoundException cause)
            {
                throw new DllNotFoundException(
                    "playprint's native library was not found, or is for another platform. " +
                    "`playprint runtime --target ...` adds it to the package's Plugins", cause);
            }
            return new NativeHandle(HandleKind.Model, made, null);
        }
    }
}
