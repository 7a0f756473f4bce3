using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Playprint.Runtime
{
    internal enum HandleKind { Model, Profile, Ghost, Watch, Bot, Match }

    /// <summary>
    /// An object of the runtime. It counts as a user of what it was made from, so the two are
    /// destroyed in the right order, whichever is disposed or finalized first.
    /// </summary>
    internal sealed class NativeHandle : SafeHandle
    {
        readonly HandleKind kind;
        readonly object gate;
        volatile bool disposed;

        public NativeHandle(HandleKind kind, IntPtr pointer, NativeHandle parent)
            : base(IntPtr.Zero, true)
        {
            this.kind = kind;
            // A model never changes, so it needs no lock. A match works on its opponent's profile.
            if (kind == HandleKind.Match) gate = parent.gate;
            else if (kind != HandleKind.Model) gate = new object();
            bool counted = false;
            parent?.DangerousAddRef(ref counted);
            Parent = parent;
            SetHandle(pointer);
        }

        public NativeHandle Parent { get; }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Keeps the object alive, and other threads out of it, for one call.</summary>
        public Lease Use()
        {
            // SafeHandle itself would allow this for as long as there are other users.
            if (disposed) throw new ObjectDisposedException(kind.ToString());
            bool counted = false;
            DangerousAddRef(ref counted);
            if (gate != null) Monitor.Enter(gate);
            return new Lease(this);
        }

        protected override void Dispose(bool disposing)
        {
            disposed = true;
            base.Dispose(disposing);
        }

        protected override bool ReleaseHandle()
        {
            switch (kind)
            {
                case HandleKind.Model: Native.pp_model_destroy(handle); break;
                case HandleKind.Profile: Native.pp_profile_destroy(handle); break;
                case HandleKind.Ghost: Native.pp_ghost_destroy(handle); break;
                case HandleKind.Watch: Native.pp_watch_destroy(handle); break;
                case HandleKind.Bot: Native.pp_bot_destroy(handle); break;
                case HandleKind.Match: Native.pp_match_destroy(handle); break;
            }
            Parent?.DangerousRelease();
            return true;
        }

        /// <summary>A struct, so that a call makes no garbage.</summary>
        public struct Lease : IDisposable
        {
            readonly NativeHandle owner;

            public Lease(NativeHandle owner) => this.owner = owner;

            public IntPtr Pointer => owner.handle;

            public void Dispose()
            {
                if (owner.gate != null) Monitor.Exit(owner.gate);
                owner.DangerousRelease();
            }
        }
    }
}
