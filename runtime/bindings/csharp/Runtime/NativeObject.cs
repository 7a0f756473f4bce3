using System;

namespace Playprint.Runtime
{
    /// <summary>
    /// Something that holds memory in the runtime. Any thread may use it; calls on a profile or a
    /// session take turns.
    /// </summary>
    public abstract class NativeObject : IDisposable
    {
        internal NativeObject(NativeHandle handle) => Handle = handle;

        internal NativeHandle Handle { get; }

        /// <summary>
        /// Ends the use of this object. What was made from it goes on working, and the memory is
        /// freed with the last of those.
        /// </summary>
        public void Dispose() => Handle.Dispose();
    }
}
