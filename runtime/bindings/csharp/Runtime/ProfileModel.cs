using System;

namespace Playprint.Runtime
{
    /// <summary>A model that goes on learning each player, in a profile.</summary>
    /// <typeparam name="TProfile">The job's class of profile.</typeparam>
    public abstract class ProfileModel<TProfile> : Model where TProfile : Profile
    {
        internal ProfileModel(NativeHandle handle) : base(handle) { }

        /// <summary>The profile of a packed player, or without a name that of a newcomer.</summary>
        /// <exception cref="ArgumentException">The player is not in the pack.</exception>
        public TProfile CreateProfile(string player = null) =>
            Wrap(Profile.Create(Handle, Players.SlotOrNone(player)));

        /// <summary>
        /// A profile that was saved with any pack of the same fit, on any platform.
        /// </summary>
        /// <exception cref="DamagedDataException">The bytes are no whole profile.</exception>
        /// <exception cref="WrongModelException">They were saved with another fit.</exception>
        /// <exception cref="NewerVersionException">A later playprint wrote them.</exception>
        public TProfile LoadProfile(byte[] saved) => LoadProfile(saved, saved?.Length ?? 0);

        /// <summary>The same, from the first <paramref name="count"/> bytes of a buffer.</summary>
        public TProfile LoadProfile(byte[] saved, int count)
        {
            Arguments.NotNull(saved, nameof(saved));
            Arguments.InRange(count, 0, saved.Length, nameof(count));
            return Wrap(Profile.Load(Handle, saved, count));
        }

        internal abstract TProfile Wrap(NativeHandle profile);
    }
}
