using System;

namespace Playprint.Runtime
{
    /// <summary>A model that recognises what a player is doing.</summary>
    public sealed class ActivityModel : Model
    {
        /// <summary>Opens a pack. The bytes are copied.</summary>
        /// <exception cref="DamagedDataException">The bytes are no whole pack.</exception>
        /// <exception cref="WrongModelException">The pack is for another job.</exception>
        /// <exception cref="NewerVersionException">A later playprint wrote it.</exception>
        public ActivityModel(byte[] pack) : this(OpenHandle(pack, ModelKind.Activities)) { }

        internal ActivityModel(NativeHandle handle) : base(handle)
        {
            Labels = ReadNames(NameGroup.Labels, "label");
        }

        /// <summary>The activities, and last "none".</summary>
        public NameList Labels { get; }

        /// <summary>Starts to follow one player.</summary>
        public unsafe ActivityWatch Watch()
        {
            var error = new NativeError();
            IntPtr made;
            using (var model = Handle.Use())
            {
                error.ThrowIfFailed(Native.pp_watch_create(model.Pointer, &made, &error));
                return new ActivityWatch(this, new NativeHandle(HandleKind.Watch, made, Handle));
            }
        }
    }
}
