using System;

namespace Playprint.Runtime
{
    /// <summary>A model of how people move and fight, which drives any number of bots.</summary>
    public sealed class BotModel : Model
    {
        /// <summary>Opens a pack. The bytes are copied.</summary>
        /// <exception cref="DamagedDataException">The bytes are no whole pack.</exception>
        /// <exception cref="WrongModelException">The pack is for another job.</exception>
        /// <exception cref="NewerVersionException">A later playprint wrote it.</exception>
        public BotModel(byte[] pack) : this(OpenHandle(pack, ModelKind.Bots)) { }

        internal BotModel(NativeHandle handle) : base(handle)
        {
            Maps = ReadNames(NameGroup.Maps, "map");
            Inputs = ReadFeatures(NameGroup.Outputs, "input");
        }

        /// <summary>The maps that were played.</summary>
        public NameList Maps { get; }

        /// <summary>The keys, sticks and mouse axes that a bot presses.</summary>
        public FeatureList Inputs { get; }

        /// <summary>Makes a bot for one life.</summary>
        /// <param name="map">Which map, if the model knows several.</param>
        /// <param name="player">The packed player whose style to keep to; else everyone's.</param>
        /// <param name="skill">From 0 to 1. By default it is that of the recorded people.</param>
        /// <param name="seed">Fixes its play. Without one, each bot has its own.</param>
        /// <exception cref="ArgumentException">
        /// The map or the player is not in the pack.
        /// </exception>
        public unsafe Bot Spawn(
            string map = null, string player = null, double? skill = null, ulong? seed = null)
        {
            int mapSlot = Maps.SlotOrOnly(map), playerSlot = Players.SlotOrNone(player);
            var error = new NativeError();
            IntPtr made;
            using (var model = Handle.Use())
            {
                error.ThrowIfFailed(Native.pp_bot_create(
                    model.Pointer, mapSlot, playerSlot, skill ?? double.NaN,
                    Arguments.SeedOrRandom(seed), &made, &error));
                return new Bot(this, new NativeHandle(HandleKind.Bot, made, Handle));
            }
        }
    }
}
