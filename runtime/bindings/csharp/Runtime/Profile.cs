using System;

namespace Playprint.Runtime
{
    /// <summary>What has been learned of one player.</summary>
    public abstract unsafe class Profile : NativeObject
    {
        internal Profile(NativeHandle handle) : base(handle) { }

        /// <summary>
        /// How many bytes a save takes now. It grows with learning, up to a bound.
        /// </summary>
        public int SavedSize
        {
            get { using (var profile = Handle.Use()) return SizeOf(profile.Pointer); }
        }

        /// <summary>The profile as bytes, for a saved game.</summary>
        public byte[] Save()
        {
            using (var profile = Handle.Use())
            {
                var saved = new byte[SizeOf(profile.Pointer)];
                Write(profile.Pointer, saved);
                return saved;
            }
        }

        /// <summary>Saves into a buffer of at least <see cref="SavedSize"/> bytes.</summary>
        /// <returns>How many bytes were written.</returns>
        public int Save(byte[] buffer)
        {
            Arguments.NotNull(buffer, nameof(buffer));
            using (var profile = Handle.Use())
            {
                int size = SizeOf(profile.Pointer);
                Arguments.AtLeast(buffer, size, nameof(buffer));
                Write(profile.Pointer, buffer);
                return size;
            }
        }

        internal static NativeHandle Create(NativeHandle parent, int player)
        {
            var error = new NativeError();
            IntPtr made;
            using (var model = parent.Use())
            {
                error.ThrowIfFailed(Native.pp_profile_create(model.Pointer, player, &made, &error));
                return new NativeHandle(HandleKind.Profile, made, parent);
            }
        }

        internal static NativeHandle Load(NativeHandle parent, byte[] saved, int count)
        {
            var error = new NativeError();
            IntPtr made;
            using (var model = parent.Use())
            fixed (byte* bytes = saved)
            {
                error.ThrowIfFailed(
                    Native.pp_profile_load(model.Pointer, bytes, (UIntPtr)count, &made, &error));
                return new NativeHandle(HandleKind.Profile, made, parent);
            }
        }

        static int SizeOf(IntPtr profile) =>
            checked((int)Native.pp_profile_size(profile).ToUInt64());

        static void Write(IntPtr profile, byte[] buffer)
        {
            var error = new NativeError();
            fixed (byte* bytes = buffer)
                error.ThrowIfFailed(
                    Native.pp_profile_save(profile, bytes, (UIntPtr)buffer.Length, &error));
        }
    }
}
