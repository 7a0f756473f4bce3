using System;

namespace Playprint.Runtime
{
    /// <summary>What the AI knows of one opponent: their earlier games, and the score.</summary>
    public sealed unsafe class StrategyProfile : Profile
    {
        const ulong Seed = 0; // No choice in a match is random.

        readonly StrategyModel model;

        internal StrategyProfile(StrategyModel model, NativeHandle handle) : base(handle)
        {
            this.model = model;
        }

        /// <summary>Begins a game against this player.</summary>
        /// <param name="map">Which map, if the model knows several.</param>
        /// <param name="winRate">
        /// A score from 0 to 1 to hold over the games against them. Without one, it plays to win.
        /// </param>
        /// <exception cref="ArgumentException">The map is not in the pack.</exception>
        public StrategyMatch Start(string map = null, double? winRate = null)
        {
            int slot = model.Maps.SlotOrOnly(map);
            var error = new NativeError();
            IntPtr made;
            using (var profile = Handle.Use())
            {
                error.ThrowIfFailed(Native.pp_match_create(
                    profile.Pointer, slot, winRate ?? double.NaN, Seed, &made, &error));
                return new StrategyMatch(model, new NativeHandle(HandleKind.Match, made, Handle));
            }
        }
    }
}
