using System.Text;

namespace Playprint.Runtime
{
    /// <summary>The runtime's text. The default marshalling would use Windows' code page.</summary>
    internal static class Utf8
    {
        public static unsafe string Read(byte* text)
        {
            int length = 0;
            while (text[length] != 0) length++;
            return Encoding.UTF8.GetString(text, length);
        }
    }
}
