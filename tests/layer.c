/* The program that each layer is linked into whole. Linking is the test. */
int main(void)
{
    return 0;
}
